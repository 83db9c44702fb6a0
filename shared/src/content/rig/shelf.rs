//! The rigs of one load, each read once, and the sum of what a client would have to bake from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Rig;
use crate::content::Source;

/// Of all the models that are read, and again of all the kinds with all that each can hold.
const MAX_TRIANGLES: usize = 2_000_000;
/// Of joints and pieces of mesh together, in all the kinds. Each costs a graphics card's memory.
const MAX_PARTS: usize = 16_384;

#[derive(Default)]
pub struct Rigs {
    read: BTreeMap<String, Result<Arc<Rig>, String>>,
    triangles_read: usize,
    triangles: usize,
    parts: usize,
}

fn triangles(rig: &Rig) -> usize {
    rig.pieces.iter().map(|piece| piece.triangles).sum()
}

impl Source<'_> {
    /// A model that is part of a character.
    pub fn rig(&mut self, path: &str) -> Option<Arc<Rig>> {
        let (bytes, mut rigs) = (self.model(path)?, self.rigs().borrow_mut());
        let Rigs { read, triangles_read, .. } = &mut *rigs;
        let rig = read.entry(path.into()).or_insert_with(|| {
            if *triangles_read > MAX_TRIANGLES {
                return Err(format!("is past the {MAX_TRIANGLES} triangles that all characters may have. Decimate some"));
            }
            let rig = Rig::parse(&bytes)?;
            *triangles_read += triangles(&rig);
            Ok(rig.into())
        });
        rig.clone().map_err(|why| self.file_fault(path, format!("{path} {why}."))).ok()
    }

    /// Counts a model that this kind shows, with so many joints of its own.
    pub fn count_drawn(&mut self, rig: &Rig, joints: usize) -> Option<()> {
        let mut rigs = self.rigs().borrow_mut();
        rigs.triangles += triangles(rig);
        rigs.parts += joints + rig.pieces.iter().map(|piece| piece.primitives).sum::<usize>();
        if rigs.triangles <= MAX_TRIANGLES && rigs.parts <= MAX_PARTS {
            return Some(());
        }
        let why = format!(
            "with this one, the characters have over {MAX_TRIANGLES} triangles or {MAX_PARTS} joints and meshes in all, which is the most. Use fewer or simpler ones."
        );
        self.fault("body", why);
        None
    }
}
