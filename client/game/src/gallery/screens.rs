//! Every screen of the game at two sizes, filled with made-up figures.

use std::time::Duration;

use bevy::prelude::*;
use ravelin_shared::content::Role;
use ravelin_shared::ids::{CharacterId, Kind};
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::join::Fingerprint;
use ravelin_shared::protocol::post::{Notice, Row};
use ravelin_shared::protocol::snapshot::{Offer, Score};
use ravelin_shared::standing::{Downed, Outcome, Percent, Pressure, Standing};
use ravelin_shared::time::Tick;

use super::Picture;
use super::camera::Tripod;
use crate::convert::ToBevy;
use crate::hud::{History, Lesson, Panels, Teacher};
use crate::link::{self, Reception, Remote, Seen, Stage, Venue};
use crate::menus::{self, Backdrop, Menu, Screen, Tab};
use crate::player::{Look, fallen};
use crate::settings::Settings;

const SIZES: [UVec2; 2] = [UVec2::new(1280, 720), UVec2::new(2560, 1440)];
const SERVER: &str = "example.org:27500";
const SCORE: Score = Score { kills: 87, deaths: 2, shots: 940, hits: 611, experience: 212 };
/// With the scripts and the tricks that names and chat must bear.
const PLAYERS: [(&str, &str); 7] = [
    ("Maren", "Raiders at the stockade. Who has a launcher?"),
    ("Player", "On my way"),
    ("ليلى", "أنا عند البوابة الشمالية"),
    ("小林", "塔を守ってください"),
    ("Ярослав 🐸", "Ωραία! 🔥👍"),
    (
        "\u{202e}Mallory",
        "<b>plain</b>\u{202e} text\u{1b}[2J and a\u{301}\u{302}\u{303}\u{304}\u{305}\u{306} mark",
    ),
    ("WWWWWWWWWWWWWWWWWWWWWWWW", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"),
];

/// In an order that begins few matches.
const SCREENS: [(&str, fn(&mut World, &Stage)); 19] = [
    ("loading", |world, _| {
        link::end(world);
        open(world, [Screen::Loading { share: 0.62, step: "Compiling shaders".into() }]);
    }),
    ("title", |world, stage| title(world, stage, None)),
    ("solo", |world, stage| title(world, stage, Some(Screen::Solo))),
    ("join", |world, stage| title(world, stage, Some(Screen::Join))),
    ("settings", |world, stage| title(world, stage, Some(Screen::Settings))),
    ("controls", |world, stage| {
        title(world, stage, Some(Screen::Settings));
        world.resource_mut::<Menu>().tab = Tab::Controls;
    }),
    ("new-key", |world, stage| {
        title(world, stage, Some(Screen::NewKey(Fingerprint::of(b"a key"))))
    }),
    ("disconnect", |world, stage| {
        let words = menus::sentence(&ravelin_client::Lost::TimedOut.into());
        title(world, stage, Some(Screen::Notice { title: "Disconnected", words, may_retry: true }));
    }),
    ("hud", |world, stage| {
        let mut seen = fight(world, stage);
        seen.player.own.offer = seen.player.kit.guns().last().map(|gun| Offer::Gun(gun.item));
        world.resource_mut::<Teacher>().showing = Some(Lesson::Map);
    }),
    ("wounded", |world, stage| {
        let seen = fight(world, stage).into_inner();
        (seen.player.own.health, seen.before.health) = (9.0, 9.0);
        world.resource_mut::<Settings>().third_person = true;
    }),
    ("map", |world, stage| {
        fight(world, stage);
        world.resource_mut::<Panels>().map = true;
    }),
    ("network", network),
    ("pause", |world, stage| {
        fight(world, stage);
        open(world, [Screen::Pause]);
    }),
    ("death", |world, stage| {
        let seen = fight(world, stage).into_inner();
        let own = &mut seen.player.own;
        (own.health, own.downed) = (0.0, Some(Downed { seconds_left: 14, revived: Percent(0) }));
        seen.before = *own;
    }),
    ("victory", |world, stage| end(world, stage, Outcome::Won)),
    ("defeat", |world, stage| end(world, stage, Outcome::Lost)),
    ("scoreboard", |world, stage| {
        fight(world, stage);
        world.resource_mut::<Panels>().scores = true;
    }),
    ("silence", |world, stage| {
        fight(world, stage);
        let mut reception = Reception::default();
        reception.pulse.silence = Duration::from_secs(4);
        world.insert_resource(reception);
    }),
    ("chat", |world, stage| {
        let say = |(name, text): (&str, &str)| Notice::Chat {
            name: Some(name.into()),
            text: text.into(),
        };
        fight(world, stage).notices.extend(PLAYERS.map(say));
    }),
];

pub(super) fn pictures(stage: &Stage) -> Vec<Picture> {
    let each = SCREENS.into_iter().flat_map(|screen| SIZES.map(|size| (screen, size)));
    let picture = |((name, set_up), size): ((&str, fn(&mut World, &Stage)), UVec2)| {
        let stage = stage.clone();
        Picture::new(format!("screen-{name}-{}x{}", size.x, size.y), size, move |world| {
            world.remove_resource::<Reception>();
            let quality = world.resource::<Settings>().quality;
            let recent_servers = vec![SERVER.into(), "192.0.2.7:4000".into()];
            let settings = Settings { quality, recent_servers, ..default() };
            world.insert_resource(Menu::new(default(), &settings));
            world.insert_resource(settings);
            set_up(world, &stage);
        })
    };
    each.map(picture).collect()
}

fn open(world: &mut World, screens: impl IntoIterator<Item = Screen>) {
    let address = SERVER.parse().expect("it is an address");
    let mut menu = world.resource_mut::<Menu>();
    menu.venue = Some(Venue::Server(Remote {
        address,
        folder: default(),
        trusts_any_key: false,
        password: default(),
    }));
    menu.reset(screens);
}

fn title(world: &mut World, stage: &Stage, over: Option<Screen>) {
    if !world.contains_resource::<Backdrop>() {
        Backdrop::show(world, stage.clone());
    }
    open(world, [Screen::Title].into_iter().chain(over));
}

/// In the middle of a match, as a wave comes in.
fn fight<'a>(world: &'a mut World, stage: &Stage) -> Mut<'a, Seen> {
    let (content, plan) = (&stage.content, stage.match_plan());
    let lane = stage.level.plan.lanes.first();
    let post = lane.and_then(|lane| menus::before_end(lane, 8.0));
    let (feet, heading) = post.unwrap_or((stage.level.plan.spawn, glam::Vec2::Y));
    let mut seen = Seen { actors: menus::parade(stage, 0.0), ..Seen::stand_in(stage, feet) };
    let is_worth_showing = |role: &Role| !matches!(role, Role::Vital(_) | Role::Ammo { .. });
    for item in content.item_ids().filter(|id| is_worth_showing(&content[*id].role)) {
        seen.player.kit.take(item, content);
    }
    let own = &mut seen.player.own;
    (own.health, own.armor, own.score) = (own.health * 0.72, own.armor * 0.35, SCORE);
    own.standing = plan.map(|plan| Standing {
        round: 0,
        seconds: 412,
        objective: plan.objectives.len().min(2) as u8 - 1,
        progress: Percent(45),
        is_key_due: false,
        marker: plan.objectives[plan.objectives.len().min(2) - 1].at,
        keep: Percent(81),
        pressure: Pressure::BuildUp,
        outcome: None,
    });
    let rows = (1..).zip(PLAYERS).map(|(rank, (name, _))| {
        let score =
            Score { kills: 180 / rank, experience: 440 / rank, hits: 700 - 40 * rank, ..SCORE };
        Row { rank, name: name.into(), score, is_own: rank == 2 }
    });
    seen.notices.push(Notice::Scores { players: 24, rows: rows.collect() });

    let is_another =
        world.remove_resource::<Backdrop>().is_some() || world.contains_resource::<Tripod>();
    if is_another || !world.contains_resource::<Stage>() {
        link::begin(world, stage.clone(), Seen::stand_in(stage, feet));
    }
    seen.before = seen.player.own;
    let ahead = -glam::Vec3::new(heading.x, 0.0, heading.y).to_bevy();
    world.insert_resource(Look { yaw: f32::atan2(-ahead.x, -ahead.z), pitch: 0.0 });
    world.insert_resource(Panels::default());
    world.insert_resource(Teacher::default());
    world.insert_resource(History::default());
    world.insert_resource(seen);
    world.resource_mut()
}

fn end(world: &mut World, stage: &Stage, outcome: Outcome) {
    let seen = fight(world, stage).into_inner();
    let standing = &mut seen.player.own.standing;
    standing.iter_mut().for_each(|it| (it.outcome, it.seconds) = (Some((outcome, 17)), 873));
    let Some(post) = fallen(stage, outcome) else { return };
    (seen.actors, seen.moment) = (super::landmarks::posted(stage), Tick(66).into());
    for ruin in
        seen.actors.iter_mut().filter(|it| it.kind == Kind::Character(CharacterId(post.kind.place)))
    {
        (ruin.stance, ruin.health) = (Stance::Dead, 0.0);
        ruin.action = Some(Action { act: Act::Die, started: Tick(0) });
    }
}

fn network(world: &mut World, stage: &Stage) {
    fight(world, stage);
    world.resource_mut::<Panels>().network = true;
    let (mut history, mut now) = (History::default(), Reception::default());
    let mut random = fastrand::Rng::with_seed(1);
    for sample in 0..50 {
        let trouble = u64::from((20..26).contains(&sample));
        now.pulse.round_trip = Duration::from_millis(random.u64(70..90) + 200 * trouble);
        now.pulse.silence = Duration::from_millis(random.u64(5..50) + 120 * trouble);
        now.pulse.missed += trouble;
        now.counts.snapshots += 5 - trouble;
        now.counts.corrections += trouble * random.u64(0..2);
        now.counts.traffic.down += random.u64(1500..2200);
        now.counts.traffic.up += random.u64(600..700);
        history.note(now, 0.25);
    }
    world.insert_resource(history);
}
