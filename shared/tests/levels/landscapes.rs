use glam::Vec3;

use super::*;

fn plan(fields: &str) -> Files {
    Files::embedded().with("levels/mine.ron", format!("(landscape: (size: 64, {fields}))"))
}

fn sculpted(strokes: &str) -> Loaded {
    load(plan(&format!("strokes: [{strokes}]")))
}

/// Three by two pixels, which rise along X.
fn picture(depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&pixels.repeat(2)).unwrap();
    bytes
}

#[test]
fn a_height_map_keeps_all_sixteen_bits_and_its_proportions() {
    let map = picture(png::BitDepth::Sixteen, &[0, 0, 0, 128, 255, 255]);
    let it = load(plan(r#"map: "hills.png", base: -2, height: 20"#).with("levels/hills.png", map));

    assert_near(it.height(0.0, 0.0), -2.0 + 20.0 * 128.0 / 65_535.0, 0.002);
    assert_near(it.height(16.0, 5.0), 8.02, 0.01);
    assert_eq!(it.level.geometry.bounds().1, Vec3::new(32.0, 18.0, 16.0));
}

#[test]
fn eight_bits_and_raw_heights_serve_too() {
    let raw = [0_u16, 13_107, 65_535].repeat(3).into_iter().flat_map(u16::to_le_bytes).collect();
    for map in [picture(png::BitDepth::Eight, &[0, 51, 255]), raw] {
        let it = load(plan(r#"map: "hills", height: 10"#).with("levels/hills", map));
        assert_near(it.height(0.0, 0.0), 2.0, 0.002);
    }
}

#[test]
fn raising_and_lowering_fade_to_the_edge_of_the_brush() {
    let it = sculpted(
        "(brush: Raise, at: (-16, 0), size: 20, strength: 4),
         (brush: Lower, along: [(10, -20), (10, 0), (20, 0)], size: 8, strength: 2)",
    );

    for (x, z, height) in
        [(-16, 0, 4), (-11, 0, 2), (-6, 0, 0), (10, -9, -2), (10, 0, -2), (12, -9, -1)]
    {
        assert_near(it.height(x as f32, z as f32), height as f32, 0.01);
    }
}

#[test]
fn flattening_makes_a_terrace_or_an_even_ramp() {
    let hill = "(brush: Raise, at: (0, 0), size: 30, strength: 10)";
    let terrace = sculpted(&format!("{hill}, (brush: Flatten, at: (0, 0), size: 20, height: 3)"));
    let ramp = sculpted(&format!("{hill}, (brush: Flatten, along: [(0, 0), (0, 30)], size: 8)"));

    assert_near(terrace.height(3.0, 3.0), 3.0, 0.01);
    assert_near(ramp.height(1.0, 15.0), 5.0, 0.01);
}

#[test]
fn smoothing_takes_the_edge_off_a_step() {
    let mesa = "(brush: Raise, at: (0, 0), size: 21, strength: 6, hardness: 1)";
    let smooth = format!("{mesa}, (brush: Smooth, at: (10, 0), size: 24)");
    let drop = |it: Loaded| it.height(10.0, 0.0).zip(it.height(11.0, 0.0)).map(|(a, b)| a - b);

    assert_near(drop(sculpted(mesa)), 6.0, 0.01);
    assert_near(drop(sculpted(&smooth)), 0.9, 0.3);
}

/// Server and client each build it, so this must hold on every machine.
#[test]
fn the_ground_is_the_same_to_the_last_bit() {
    let it = sculpted(
        "(brush: Roughen, at: (0, 0), size: 100, strength: 3), (brush: Smooth, at: (9, 3), size: 30),
         (brush: Raise, along: [(-20, -9), (5, 7)], size: 17, strength: 4),
         (brush: Flatten, along: [(3, -25), (-8, 25)], size: 9, strength: 0.8)",
    );

    assert_eq!(&blake3::Hash::from(it.level.hash).to_hex()[..16], "bb6aa737ead7d6a2");
}

#[test]
fn materials_lie_by_height_by_slope_and_where_they_are_painted() {
    let it = load(plan(
        r##"materials: [(colour: "#00ff00"), (colour: "#ff0000", steeper: 40),
            (colour: "#0000ff", above: 15), (name: "chalk", colour: "#ffffff")],
        strokes: [(brush: Raise, at: (0, 0), size: 30, strength: 20),
            (brush: Paint, at: (25, 25), size: 8, material: "chalk")]"##,
    ));
    let drawn = gltf::Gltf::from_slice(it.level.drawing().unwrap()).unwrap();
    let ground = drawn.meshes().next().unwrap().primitives().next().unwrap();
    let reader = ground.reader(|_| drawn.blob.as_deref());
    let colour_at = |x: f32, z: f32| {
        let index = reader.read_positions().unwrap().position(|it| (it[0], it[2]) == (x, z));
        reader.read_colors(0).unwrap().into_rgb_f32().nth(index.unwrap()).unwrap().map(f32::round)
    };

    assert_eq!([colour_at(-25.0, 0.0), colour_at(7.0, 0.0)], [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    assert_eq!([colour_at(0.0, 0.0), colour_at(25.0, 25.0)], [[0.0, 0.0, 1.0], [1.0; 3]]);
}

#[test]
fn a_model_stands_on_a_landscape() {
    let hut = build::block(Vec3::splat(5.0), Vec3::splat(9.0));
    let it = load(Model::default().mesh("hut", hut).with_plan("(landscape: (size: 64, base: 5))"));

    assert_near(it.height(7.0, 7.0), 9.0, 0.01);
    assert_near(it.height(-7.0, 7.0), 5.0, 0.01);
    assert_eq!(gltf::Gltf::from_slice(it.level.drawing().unwrap()).unwrap().meshes().len(), 3);
}

#[test]
fn a_faulty_landscape_has_all_its_faults_reported() {
    let strokes = r#"map: "hills.png", strokes: [(brush: Raise, at: (0, 0), size: 9),
        (brush: Raise, size: 9),
        (brush: Smooth, at: (0, 0), size: -1, strength: 3, material: "drit")]"#;
    let wide = "(brush: Raise, at: (0, 0), size: 200),".repeat(2000);

    assert_says(
        &faults(plan(strokes).with("levels/hills.png", "GIF89a")),
        &[
            "is not a PNG",
            "mine.ron:2: a stroke needs `at",
            "size must be",
            "strength must be",
            "Closest: \"dirt\"",
        ],
    );
    assert_says(&faults(plan(&format!("cell: 0.25, strokes: [{wide}]"))), &["Use fewer strokes"]);
}
