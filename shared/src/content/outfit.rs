//! Fits weapons, bullets and items to a character's body, while content loads.

use glam::{Affine3A, Vec3};

use super::body::Blow;
use super::character::Parts;
use super::{Ai, Blade, Body, Character, Clip, ClipEvent, Role, Source, Throw, Weapon, each};
use crate::ids::{BulletId, ItemId};
use crate::kit::{Gear, Kit};
use crate::pose::Act;
use crate::time::Ticks;
use crate::typed::closest;

/// A bare hand strikes as a cube of this side, on this socket.
const HAND: (f32, &str) = (0.3, Weapon::SOCKET);
/// A blow that is made up aims this high, in metres, and at most this far past the body's surface.
const AIM: (f32, f32) = (1.0, 1.0);
/// A body whose longest side is outside these, in metres, may be in other units.
const LIKELY: (f32, f32) = (0.3, 8.0);
/// It is, if it differs from its hull by more than this ratio too.
const MISFIT: f32 = 4.0;

pub(super) struct Outfitter<'a, 'b> {
    pub source: &'a mut Source<'b>,
    pub character: &'a mut Character,
}

impl Outfitter<'_, '_> {
    /// The body itself, and what it always wears.
    pub fn dress(&mut self) -> Option<()> {
        let body = self.character.body.clone();
        // Those of its sockets, and two for the waist.
        self.source.count_drawn(&body.rig, body.rig.joints.len() + body.sockets.len() + 2)?;
        if self.character.speed > 0.0 {
            self.character.body.ensure_gait();
        }
        let worn = self.character.attachments.clone();
        let worn = each(worn.iter().map(|it| self.wear(&it.model, &it.socket, &it.socket)));
        self.check_size().and(worn.map(drop))
    }

    fn check_size(&mut self) -> Option<()> {
        let Character { body, height, radius, scale, .. } = &*self.character;
        let (side, hull) =
            ((body.bounds.1 - body.bounds.0).max_element(), height.max(2.0 * radius));
        let fits = |side: f32| (hull / MISFIT..=hull * MISFIT).contains(&side);
        if (LIKELY.0..=LIKELY.1).contains(&side) || fits(side) || fits(side * scale) {
            return Some(());
        }
        let (model, drawn, factor) = (&body.model, side * scale, hull / (side * scale));
        let why = format!(
            "{model} would be drawn {drawn:.2} m across, but the character is {height} m tall. Multiply the body's `scale` by {factor:.4}, or change `height`."
        );
        self.source.fault("body", why);
        None
    }

    fn wear(&mut self, model: &str, socket: &str, user: &str) -> Option<()> {
        let has_socket = self.check_socket(socket, user);
        let rig = self.source.rig(model)?;
        self.source.count_drawn(&rig, 0).and(has_socket)
    }

    /// A character with a kit may come by any item, so every one must fit.
    pub fn equip(&mut self, starts_with: &[String], parts: &Parts) -> Option<()> {
        let mut outcomes = vec![self.check_socket(Gear::STOWED_SOCKET, "starts_with")];
        for (id, item) in (0..).map(ItemId).zip(parts.items.values()) {
            let item = item.as_ref()?;
            let stowed = item.gun().map(|_| Gear::STOWED_SOCKET);
            for socket in item.socket.as_deref().into_iter().chain(stowed) {
                outcomes.push(self.wear(&item.model, socket, "starts_with"));
            }
            if let Role::Melee(melee) = &item.role {
                let weapon = parts.weapons[&melee.weapon].as_ref()?;
                let blade = self.blade(Some(weapon), melee.damage, AIM.1, "starts_with");
                outcomes.push(blade.map(|it| drop(self.character.item_blades.insert(id, it))));
            }
        }
        let found = starts_with.iter().map(|id| self.source.find("item", id, parts.items));
        let items = each(found.map(|found| found.map(|(place, item)| (ItemId(place), item))))?;
        if items.iter().filter(|(_, item)| item.gun().is_some()).count() > 2 {
            self.source.fault("starts_with", "a character can carry two guns at most.".into());
        }
        self.character.kit = Some(Kit::starting(&items));
        each(outcomes).map(drop)
    }

    pub fn arm(&mut self, ai: &Ai, parts: &Parts) -> Option<()> {
        for id in &ai.loot {
            self.character.loot.push(ItemId(self.source.find("item", id, parts.items)?.0));
        }
        let throws = ai.bullet.as_ref().map_or(Some(()), |id| self.throw(id, parts));
        if let Some(id) = &ai.weapon {
            let (_, weapon) = self.source.find("weapon", id, parts.weapons)?;
            let blade = self.blade(Some(weapon), ai.base_damage, ai.attack_range, id);
            self.character.blade = Some(blade?);
            if let Some(look) = &weapon.look {
                self.wear(&look.model, &look.socket, id)?;
                self.character.attachments.push(look.clone());
            }
        } else if ai.bullet.is_none() && ai.strikes {
            self.character.blade = Some(self.blade(None, ai.base_damage, ai.attack_range, "ai")?);
        }
        throws
    }

    fn throw(&mut self, id: &str, parts: &Parts) -> Option<()> {
        let (place, bullet) = self.source.find("bullet", id, parts.bullets)?;
        let socket = bullet.socket.as_deref().unwrap_or(HAND.1);
        self.ensure_blow(Clip::Throw, (socket, Vec3::ZERO), AIM.1, id)?;
        let release = self.character.body.clips[&Clip::Throw].events[&ClipEvent::Release];
        let muzzle = Vec3::from(self.track(socket, Clip::Throw)(release).translation);
        if !(0.0..=Blade::MAX_REACH).contains(&muzzle.length()) {
            let why = format!("{id} would start {:.0} m away. Check the scales.", muzzle.length());
            self.source.fault(id, why);
        }
        let release = Ticks::from_seconds(release).max(Ticks(1));
        self.character.throw = Some(Throw { bullet: BulletId(place), release, muzzle });
        Some(())
    }

    /// With no weapon, it is the hand.
    fn blade(
        &mut self,
        weapon: Option<&Weapon>,
        damage: f32,
        range: f32,
        user: &str,
    ) -> Option<Blade> {
        let (act, socket, centre, size, damage) = match weapon {
            Some(it) => (Act::Swing, &*it.socket, it.centre, it.size, it.damage + damage),
            None => (Act::Strike, HAND.1, Vec3::ZERO, Vec3::splat(HAND.0), damage),
        };
        let outwards = centre.normalize_or_zero();
        let tip = centre + outwards * outwards.abs().dot(size / 2.0);
        self.ensure_blow(act.clip(), (socket, tip), range, user)?;
        let events = &self.character.body.clips[&act.clip()].events;
        let span = (events[&ClipEvent::Swing], events[&ClipEvent::Rest]);
        let socket_at = self.track(socket, act.clip());
        let box_at = move |seconds| socket_at(seconds) * Affine3A::from_translation(centre);
        let blade = Blade::sweep(act, damage, size, span, box_at);
        blade.map_err(|why| self.source.fault(user, format!("in {act:?}, the blade {why}."))).ok()
    }

    fn ensure_blow(
        &mut self,
        state: Clip,
        (socket, tip): (&str, Vec3),
        range: f32,
        user: &str,
    ) -> Option<()> {
        self.check_socket(socket, user)?;
        let Character { body, radius, scale, .. } = &mut *self.character;
        let target = Vec3::new(0.0, AIM.0, *radius + range.min(AIM.1)) / *scale;
        body.ensure_blow(&Blow { state, socket, tip, target });
        Some(())
    }

    fn check_socket(&mut self, socket: &str, user: &str) -> Option<()> {
        let sockets = &self.character.body.sockets;
        if sockets.contains_key(socket) {
            return Some(());
        }
        let hint = match closest(socket, sockets.keys().map(String::as_str)) {
            hint if hint.is_empty() => format!(" Add {socket:?}: (bone: \"NAME\") to its sockets."),
            hint => hint,
        };
        self.source.fault(user, format!("the body has no socket {socket:?}.{hint}"));
        None
    }

    /// Where a socket is at each second of a clip, on the character at the origin with yaw 0.
    fn track(&self, socket: &str, clip: Clip) -> impl Fn(f32) -> Affine3A + use<> {
        let (body, scale) = (self.character.body.clone(), Vec3::splat(self.character.scale));
        let socket = body.sockets[socket].clone();
        move |seconds| {
            let bone = body.rig.bone_at(socket.node, &body.clips[&clip].motion, seconds);
            let turned = Affine3A::from_quat(Body::MODEL_TO_CHARACTER) * bone;
            Affine3A::from_scale(scale) * (turned * socket.place)
        }
    }
}
