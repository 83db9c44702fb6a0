//! Carries out the menu's orders, and brings the player back to it when a match ends or fails.

use bevy::prelude::*;
use ravelin_client::Lost;
use ravelin_client::join::{JoinError, Why};
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::join::Refusal;

use super::backdrop::Backdrop;
use super::state::{Menu, Order, Screen};
use crate::failure::Setback;
use crate::hud::plain;
use crate::link::{self, Ended, Joining, Paused, Reception, Seen, Step, Venue};
use crate::loading::{Phase, Progress};
use crate::player::{Interrupted, Look, Reading};
use crate::screenshot::Destination;
use crate::settings::{Settings, Store};

/// The shares of the loading bar that are full once there is a level, models, and shaders.
const MILESTONES: [f32; 3] = [0.1, 0.35, 0.92];

pub(super) fn plugin(app: &mut App) {
    let has_server = resource_exists::<Reception>;
    app.add_systems(First, (recover, obey).chain())
        .add_systems(OnEnter(Phase::Playing), enter_play.run_if(has_server))
        .add_systems(Update, (follow_loading, complain).before(Reading::Chat))
        .add_systems(Update, pause.in_set(Step::Control));
}

fn obey(world: &mut World) {
    let Some(order) = world.resource_mut::<Menu>().order.take() else { return };
    match order {
        Order::Launch(venue) => {
            close_match(world);
            let name = world.resource::<Settings>().name.clone();
            world.insert_resource(Joining::start(venue.clone(), name));
            world.resource_mut::<Menu>().expect_match(venue);
        }
        Order::Leave => go_home(world, []),
        Order::Quit => drop(world.write_message(AppExit::Success)),
    }
}

fn close_match(world: &mut World) {
    world.remove_resource::<Joining>();
    world.remove_resource::<Backdrop>();
    world.insert_resource(Setback::default());
    link::end(world);
}

/// To the title, with these screens over it.
fn go_home(world: &mut World, screens: impl IntoIterator<Item = Screen>) {
    close_match(world);
    world.remove_resource::<Interrupted>();
    world.init_resource::<Backdrop>();
    world.resource_mut::<Menu>().reset([Screen::Title].into_iter().chain(screens));
}

fn recover(world: &mut World) {
    let Some(error) = world.get_resource_mut::<Setback>().and_then(|mut it| it.0.take()) else {
        return;
    };
    if let Some(Ended(Lost::Dismissed(Farewell::NextLevel))) = error.downcast_ref() {
        if let Some((seen, look)) = world.get_resource::<Seen>().zip(world.get_resource::<Look>()) {
            world.insert_resource(Interrupted(seen.player.position, *look));
        }
        return world.resource_mut::<Menu>().retry();
    }
    let words = plain(&super::sentence(&error));
    eprintln!("{words}");
    let menu = world.resource::<Menu>();
    let was_loading = matches!(menu.screen(), Some(Screen::Loading { .. }));
    let (form, title) = match menu.venue {
        _ if !was_loading => (None, "Disconnected"),
        Some(Venue::Server(_)) => (Some(Screen::Join), "Cannot join"),
        _ => (None, "Cannot start"),
    };
    let reason = match error.downcast_ref() {
        Some(JoinError { why: Why::ChangedKey(key), .. }) => Screen::NewKey(*key),
        Some(JoinError {
            why: Why::Refused(why @ (Refusal::NeedsPassword | Refusal::WrongPassword)),
            address,
        }) => {
            go_home(world, [Screen::Join]);
            return world
                .resource_mut::<Menu>()
                .ask_password(address, *why == Refusal::WrongPassword);
        }
        _ => Screen::Notice { title, words, may_retry: true },
    };
    go_home(world, form.into_iter().chain([reason]));
}

impl Menu {
    /// Shows the loading screen until play begins.
    pub fn expect_match(&mut self, venue: Venue) {
        self.venue = Some(venue);
        self.reset([Screen::Loading { share: 0.0, step: String::new() }]);
    }
}

fn follow_loading(
    (joining, progress): (Option<Res<Joining>>, Option<Res<Progress>>),
    (phase, mut menu): (Res<State<Phase>>, ResMut<Menu>),
    interrupted: Option<Res<Interrupted>>,
) {
    let (Some(Screen::Loading { .. }), Some(joining)) = (menu.screen(), joining) else { return };
    if let Joining::Asking(_, transfer) = &*joining
        && let Some((done, total)) = transfer.bytes()
    {
        let [done, total] = [done, total].map(|bytes| bytes as f32 / 1e6);
        let step = format!("Downloading the server's content: {done:.1} of {total:.1} MB");
        return menu.reset([Screen::Loading { share: done / total, step }]);
    }
    let [level, models, shaders] = MILESTONES;
    let (share, step) = match (&*joining, progress) {
        (Joining::Asking(_, it), _) if let Some(share) = it.baked() => {
            (level * share, "Baking navigation")
        }
        (Joining::Connecting(_), _) => (shaders, "Entering the match"),
        (_, Some(it)) if *phase.get() == Phase::Models => {
            (level.lerp(models, it.models), "Loading models")
        }
        (_, Some(it)) => (models.lerp(shaders, it.shaders), "Compiling shaders"),
        _ if matches!(menu.venue, Some(Venue::Solo(_))) => (0.0, "Reading the level"),
        _ => (0.0, "Calling the server"),
    };
    let why = interrupted.map_or("", |_| "The host has changed the content or the level. ");
    menu.reset([Screen::Loading { share, step: format!("{why}{step}") }]);
}

fn enter_play(
    mut commands: Commands,
    (mut menu, mut settings): (ResMut<Menu>, ResMut<Settings>),
    screenshot: Option<Res<Destination>>,
) {
    menu.reset([]);
    if let Some(Venue::Server(remote)) = &menu.venue {
        settings.note_server(&remote.address);
    }
    if screenshot.is_none() {
        commands.init_resource::<Setback>();
    }
}

fn pause(menu: Res<Menu>, phase: Res<State<Phase>>, mut paused: ResMut<Paused>) {
    paused.set_if_neq(Paused(menu.is_open() && *phase.get() == Phase::Playing));
}

/// It waits for a menu, so as not to stop a fight.
fn complain(store: Option<Res<Store>>, mut menu: ResMut<Menu>) {
    if matches!(menu.screen(), Some(Screen::Title | Screen::Pause))
        && let Some(words) = store.and_then(|store| store.take_complaint())
    {
        menu.push(Screen::Notice {
            title: "Your settings",
            words: plain(&words),
            may_retry: false,
        });
    }
}
