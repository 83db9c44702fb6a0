//! What a bot does with items: it fetches what it lacks, and picks a weapon to suit the distance.

use glam::{Vec2, Vec3Swizzles};
use ravelin_client::{Player, Session};
use ravelin_shared::command::Buttons;
use ravelin_shared::content::{Character, Content, Role, Vital};
use ravelin_shared::ids::{ItemId, Kind};
use ravelin_shared::kit::{Kit, Taken};
use ravelin_shared::protocol::snapshot::Offer;

/// In metres: how far it goes for supplies, and how far a sword is of use.
const FORAGE: f32 = 25.0;
const ARMS_LENGTH: f32 = 2.5;
/// In seconds.
const LOW: f32 = 6.0;

pub fn longest_reach(kit: &Kit, content: &Content) -> f32 {
    kit.reaches(content)
        .map(|(_, reach)| reach)
        .fold(ARMS_LENGTH, f32::max)
        .min(Character::VIEW_DISTANCE)
}

/// Whether a power-up that is on has nearly run out.
pub fn is_running_low(kit: &Kit, content: &Content) -> bool {
    content.item_ids().any(|id| kit.is_running(&content[id]) && kit.amount(id, content) < Some(LOW))
}

/// What to select and press, with a target at some distance or with none.
pub fn handle(
    player: &Player,
    distance: Option<f32>,
    content: &Content,
    random: &mut fastrand::Rng,
) -> (Option<ItemId>, Buttons) {
    let kit = &player.kit;
    let in_hand =
        kit.gun_in_hand().and_then(|firearm| Some((firearm, content[firearm.item].gun()?)));
    let Some(distance) = distance else {
        let is_low = in_hand.is_some_and(|(firearm, gun)| firearm.rounds < gun.magazine / 8);
        let swaps = matches!(player.own.offer, Some(Offer::Gun(_)))
            && in_hand.is_none_or(|(it, _)| it.magazines == 0)
            && random.u8(..10) == 0;
        let idle = |id: &ItemId| {
            matches!(content[*id].role, Role::PowerUp(_)) && !kit.is_running(&content[*id])
        };
        let power_up =
            content.item_ids().filter(idle).find(|id| kit.amount(*id, content) > Some(0.0));
        return (
            power_up.filter(|_| random.u8(..30) == 0),
            Buttons::RELOAD.when(is_low) | Buttons::INTERACT.when(swaps),
        );
    };
    let best = kit.gun_for(distance, content);
    let reach = in_hand.map_or(ARMS_LENGTH, |(_, gun)| gun.reach());
    (best.filter(|best| kit.selected() != Some(*best)), Buttons::FIRE.when(distance <= reach))
}

/// Over the ground, to the nearest thing that it could use.
pub fn way_to_supplies(session: &Session, player: &Player) -> Option<Vec2> {
    let content = session.content();
    let kind = &content[content.player];
    let is_wanted = |thing: Kind| match thing {
        Kind::Loose(_) => {
            player.kit.has_free_place() || player.kit.guns().all(|gun| gun.magazines == 0)
        }
        Kind::Pickup(item) => match content[item].role {
            Role::Vital(Vital::Health) => player.own.health < kind.hit_points * 0.7,
            Role::Vital(Vital::Armor) => player.own.armor < kind.armor * 0.7,
            _ => { player.kit }.take(item, content) == Taken::Yes,
        },
        Kind::Character(_) | Kind::Bullet(_) | Kind::Fixture(_) | Kind::Flash(_) => false,
    };
    let ways =
        session.actors().map(|actor| (actor.kind, (actor.position - player.motion.position).xz()));
    let wanted = ways.filter(|(thing, way)| way.length() < FORAGE && is_wanted(*thing));
    wanted.map(|(_, way)| way).min_by(|a, b| a.length().total_cmp(&b.length()))
}
