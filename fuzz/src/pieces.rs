//! Cuts one input into several datagrams or messages, each with a byte that says how to send it.

/// Any bytes can be cut: a piece that claims too many gets the rest.
pub fn cut(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let ([how, low, high], rest) = input.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes([*low, *high])) % 2048;
        let piece;
        (piece, input) = rest.split_at(length.min(rest.len()));
        Some((*how, piece))
    })
}

pub fn join<B: AsRef<[u8]>>(pieces: impl IntoIterator<Item = (u8, B)>) -> Vec<u8> {
    let framed = |(how, piece): (u8, B)| {
        [&[how], &(piece.as_ref().len() as u16).to_le_bytes()[..], piece.as_ref()].concat()
    };
    pieces.into_iter().flat_map(framed).collect()
}
