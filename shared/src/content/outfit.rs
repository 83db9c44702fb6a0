//! Fits weapons, bullets and items to a character's body, while content loads.

use glam::{Affine3A, Vec3};

use super::body::RiggedBody;
use super::character::Parts;
use super::{Ai, Attachment, Blade, Character, Clip, ClipEvent, Role, Source, Throw};
use crate::ids::{BulletId, ItemId};
use crate::kit::{Gear, Kit};
use crate::pose::Act;
use crate::time::Ticks;
use crate::typed::closest;

/// A bare hand strikes as a cube of this side, on this socket.
const HAND: (f32, &str) = (0.3, "right_hand");

pub(super) struct Outfitter<'a, 'b> {
    pub source: &'a mut Source<'b>,
    pub rigged: &'a RiggedBody,
    pub scale: f32,
}

impl<'a> Outfitter<'a, '_> {
    /// A character with a kit may come by any item, so every one must fit.
    pub fn equip(
        &mut self,
        character: &mut Character,
        starts_with: &[String],
        parts: &Parts,
    ) -> Option<()> {
        self.check_socket(Gear::STOWED_SOCKET, "starts_with");
        for (id, item) in (0..).map(ItemId).zip(parts.items.values()) {
            let item = item.as_ref()?;
            item.socket.iter().for_each(|socket| self.check_socket(socket, "starts_with"));
            if let Role::Melee(melee) = &item.role {
                let weapon = parts.weapons[&melee.weapon].as_ref()?;
                let (shape, damage) = ((weapon.centre, weapon.size), weapon.damage + melee.damage);
                character.item_blades.insert(
                    id,
                    self.blade(Act::Swing, &weapon.socket, shape, damage, "starts_with")?,
                );
            }
        }
        let found = starts_with.iter().map(|id| self.source.find("item", id, parts.items));
        let items: Vec<_> = found
            .map(|found| found.map(|(place, item)| (ItemId(place), item)))
            .collect::<Option<_>>()?;
        if items.iter().filter(|(_, item)| item.gun().is_some()).count() > 2 {
            self.source.fault("starts_with", "a character can carry two guns at most.".into());
        }
        character.kit = Some(Kit::starting(&items));
        Some(())
    }

    pub fn arm(&mut self, character: &mut Character, ai: &Ai, parts: &Parts) -> Option<()> {
        for id in &ai.loot {
            character.loot.push(ItemId(self.source.find("item", id, parts.items)?.0));
        }
        if let Some(id) = &ai.bullet {
            let (place, bullet) = self.source.find("bullet", id, parts.bullets)?;
            let socket_at =
                self.track(bullet.socket.as_deref().unwrap_or(HAND.1), Clip::Throw, id)?;
            let release = self.event(Clip::Throw, ClipEvent::Release, id)?;
            character.throw = Some(Throw {
                bullet: BulletId(place),
                release: Ticks::from_seconds(release).max(Ticks(1)),
                muzzle: socket_at(release).translation.into(),
            });
        }
        if let Some(id) = &ai.weapon {
            let (_, weapon) = self.source.find("weapon", id, parts.weapons)?;
            let damage = weapon.damage + ai.base_damage;
            let shape = (weapon.centre, weapon.size);
            character.blade = Some(self.blade(Act::Swing, &weapon.socket, shape, damage, id)?);
            let (model, socket) = (weapon.model.clone(), weapon.socket.clone());
            character.attachments.push(Attachment { model, socket });
        } else if ai.bullet.is_none() && ai.strikes {
            let (shape, damage) = ((Vec3::ZERO, Vec3::splat(HAND.0)), ai.base_damage);
            character.blade = Some(self.blade(Act::Strike, HAND.1, shape, damage, "ai")?);
        }
        Some(())
    }

    fn blade(
        &mut self,
        act: Act,
        socket: &str,
        (centre, size): (Vec3, Vec3),
        damage: f32,
        user: &str,
    ) -> Option<Blade> {
        let socket_at = self.track(socket, act.clip(), user)?;
        let start = self.event(act.clip(), ClipEvent::Swing, user)?;
        let end = self.event(act.clip(), ClipEvent::Rest, user)?;
        if end < start {
            self.source.fault(user, format!("the body's {act:?} clip rests before it swings."));
        }
        let box_at = |seconds| socket_at(seconds) * Affine3A::from_translation(centre);
        Some(Blade::sweep(act, damage, size, (start, end), box_at))
    }

    pub fn check_socket(&mut self, socket: &str, user: &str) {
        let sockets = &self.rigged.body.sockets;
        if !sockets.contains_key(socket) {
            let hint = closest(socket, sockets.keys().map(String::as_str));
            self.source.fault(user, format!("the body has no socket {socket:?}.{hint}"));
        }
    }

    /// Where a socket is at each second of a clip.
    fn track(
        &mut self,
        socket: &str,
        clip: Clip,
        user: &str,
    ) -> Option<impl Fn(f32) -> Affine3A + use<'a>> {
        self.check_socket(socket, user);
        let (rigged, scale) = (self.rigged, Affine3A::from_scale(Vec3::splat(self.scale)));
        let Some(clip) = rigged.body.clips.get(&clip) else {
            self.source.fault(user, format!("{user} needs a {clip:?} clip, which the body lacks."));
            return None;
        };
        let socket = rigged.body.sockets.get(socket)?;
        Some(move |seconds| scale * rigged.socket_at(socket, clip, seconds))
    }

    fn event(&mut self, clip: Clip, event: ClipEvent, user: &str) -> Option<f32> {
        let time = self.rigged.body.clips[&clip].events.get(&event).copied();
        if time.is_none() {
            let message = format!("{user} needs a {event:?} event in the body's {clip:?} clip.");
            self.source.fault(user, message);
        }
        time
    }
}
