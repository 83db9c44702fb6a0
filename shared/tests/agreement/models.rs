//! Any glTF file becomes one plain GLB, or a refusal that names the cause.

use bytes::Bytes;
use gltf::Gltf;
use ravelin_shared::content::model::*;
use ravelin_shared::content::{Files, Rig};
use serde_json::{Value, json};

use crate::gltf_file::GltfFile;

fn pack_with(file: Vec<u8>, beside: &[(&str, &[u8])]) -> Result<Bytes, String> {
    pack(file.into(), |path| {
        let found = beside.iter().find(|it| it.0 == path);
        found.map(|it| Bytes::copy_from_slice(it.1)).ok_or("is not there".into())
    })
}

fn packed(file: &GltfFile) -> Gltf {
    let bytes = pack_with(file.text(), &[]).unwrap();
    assert_eq!(pack_with(bytes.to_vec(), &[]).unwrap(), bytes);
    Gltf::from_slice(&bytes).unwrap()
}

fn refusal(change: impl FnOnce(&mut GltfFile)) -> String {
    let mut file = GltfFile::triangle();
    change(&mut file);
    pack_with(file.text(), &[]).unwrap_err()
}

/// Of every triangle of every mesh, in order.
fn corners(model: &Gltf) -> Vec<[f32; 3]> {
    let primitives = model.meshes().flat_map(|mesh| mesh.primitives());
    let each = primitives.flat_map(|primitive| {
        let reader = primitive.reader(|_| model.blob.as_deref());
        let points: Vec<_> = reader.read_positions().unwrap().collect();
        let indices = reader.read_indices().map(|it| it.into_u32().map(|it| points[it as usize]));
        indices.map(Vec::from_iter).unwrap_or(points.clone())
    });
    each.collect()
}

fn primitive(file: &mut GltfFile) -> &mut Value {
    &mut file.json["meshes"][0]["primitives"][0]
}

fn png(side: u32, depth: png::BitDepth) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, 1);
    encoder.set_depth(depth);
    let pixels = vec![200; side as usize * depth as usize / 8];
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// One block of mid grey: every table has one code, and every coefficient is zero.
fn jpeg() -> Vec<u8> {
    let segment = |kind: u8, body: &[u8]| [&[0xFF, kind, 0, body.len() as u8 + 2], body].concat();
    let codes = |class: u8| segment(0xC4, &[&[class, 1][..], &[0; 16]].concat());
    let parts = [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[1; 64]].concat()),
        segment(0xC0, &[8, 0, 8, 0, 8, 1, 1, 0x11, 0]),
        codes(0x00),
        codes(0x10),
        segment(0xDA, &[1, 1, 0, 0, 63, 0]),
        vec![0x3F, 0xFF, 0xD9],
    ];
    parts.concat()
}

fn paint(file: &mut GltfFile, image: &[u8]) {
    let view = file.view(image);
    file.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    file.push("textures", json!({ "source": 0 }));
}

#[test]
fn our_own_models_come_back_as_they_are() {
    let files = Files::embedded();
    for path in ["models/humanoid.glb", "models/rifle.glb", "levels/valley.glb"] {
        let bytes = Bytes::copy_from_slice(files.get(path).unwrap());

        assert_eq!(pack(bytes.clone(), |_| unreachable!()).unwrap().as_ptr(), bytes.as_ptr());
    }
}

#[test]
fn every_way_to_store_a_buffer_gives_the_same_file() {
    let file = GltfFile::triangle();
    let expected = pack_with(file.text(), &[]).unwrap();
    let marked = ["\u{feff}".as_bytes(), &file.text()].concat();
    let real = String::from_utf8(file.text()).unwrap().replace(r#""count":3"#, r#""count":3.0"#);
    let outside = ["my parts/é.bin", "my%20parts/%C3%A9.bin", "./my parts\\é.bin"];

    for text in outside.map(|uri| file.text_with(uri)).into_iter().chain([marked, real.into()]) {
        assert_eq!(pack_with(text, &[("my parts/é.bin", &file.data)]).unwrap(), expected);
    }
    assert_eq!(packed(&file).default_scene().unwrap().nodes().len(), 1);
    assert_eq!(
        pack_with(file.text_with("a%20b.bin"), &[]).unwrap_err(),
        r#"needs "a b.bin", which is not there"#
    );
}

#[test]
fn sparse_interleaved_and_quantised_positions_keep_their_shape() {
    let mut sparse = GltfFile::triangle();
    let (place, value) = (sparse.view(&[2]), sparse.floats(&[[0.0, 5.0, 0.0]]));
    sparse.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": place, "componentType": 5121 },
        "values": { "bufferView": sparse.json["accessors"][value]["bufferView"] },
    });
    let mut small = GltfFile::triangle();
    let view = small.view(&[0, 0, 0, 9, 1, 0, 0, 9, 0, 5, 0, 9]);
    small.json["bufferViews"][view]["byteStride"] = 4.into();
    small.json["accessors"][0] =
        json!({ "bufferView": view, "componentType": 5121, "type": "VEC3", "count": 3 });
    small.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);

    for file in [sparse, small] {
        assert_eq!(corners(&packed(&file)), [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 5.0, 0.0]]);
    }
}

#[test]
fn fans_become_lists_and_lines_and_cameras_go() {
    let mut file = GltfFile::triangle();
    let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let attributes = json!({ "POSITION": file.floats(&square) });
    file.json["meshes"][0]["primitives"] =
        json!([{ "attributes": attributes, "mode": 6 }, { "attributes": attributes, "mode": 1 }]);
    file.push(
        "cameras",
        json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }),
    );
    file.push("nodes", json!({ "camera": 0 }));
    let model = packed(&file);

    assert_eq!(corners(&model), [0, 1, 2, 0, 2, 3].map(|it| square[it]));
    assert!(model.nodes().all(|node| node.camera().is_none()));
}

#[test]
fn jpeg_and_deep_textures_become_plain_png() {
    for (image, shade) in [(jpeg(), 128), (png(8, png::BitDepth::Sixteen), 200)] {
        let mut file = GltfFile::triangle();
        paint(&mut file, &image);
        let model = packed(&file);
        let gltf::image::Source::View { view, .. } = model.images().next().unwrap().source() else {
            panic!("the image is outside");
        };
        let bytes = &model.blob.as_ref().unwrap()[view.offset()..][..view.length()];
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();

        assert_eq!((reader.info().width, reader.info().bit_depth), (8, png::BitDepth::Eight));
        assert_eq!(reader.next_row().unwrap().unwrap().data()[0], shade);
    }
}

#[test]
fn each_fault_is_refused_with_its_cause() {
    let cases: [(fn(&mut GltfFile), &str); 10] = [
        (
            |it| it.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]),
            "KHR_draco_mesh_compression, which is not supported. Export it with compression turned off",
        ),
        (|it| it.json["extensionsRequired"] = json!(["KHR_texture_basisu"]), "PNG or JPEG"),
        (|it| it.json["accessors"][0]["count"] = 30.into(), "reads past the end"),
        (|it| primitive(it)["attributes"]["POSITION"] = 7.into(), "accessor 7"),
        (|it| primitive(it)["indices"] = it.bytes(&[[0], [1], [3]]).into(), "names a vertex"),
        (|it| it.data[..4].copy_from_slice(&f32::NAN.to_le_bytes()), "not finite"),
        (|it| it.json["nodes"][0]["scale"] = json!([1e39, 1, 1]), "not finite"),
        (|it| it.json["nodes"] = json!([{ "children": [1] }, { "children": [0] }]), "cycle"),
        (|it| paint(it, &png(8, png::BitDepth::Eight)[..40]), "image 0, which cannot be read"),
        (|it| it.json["asset"]["version"] = "1.0".into(), "Export it as glTF 2.0"),
    ];
    for (change, expected) in cases {
        assert!(refusal(change).contains(expected), "{}", refusal(change));
    }
}

#[test]
fn each_limit_is_stated_in_its_refusal() {
    fn chain(file: &mut GltfFile, length: usize) {
        (0..length).for_each(|below| _ = file.push("nodes", json!({ "children": [below] })));
    }
    let cases: [(fn(&mut GltfFile), usize); 7] = [
        (|it| it.json["accessors"][0]["count"] = (3u64 << 40).into(), MAX_TRIANGLES),
        (
            |it| {
                it.json["accessors"][0]["count"] = 3000.into();
                it.json["nodes"] = vec![json!({ "mesh": 0 }); MAX_TRIANGLES / 1000 + 1].into();
            },
            MAX_TRIANGLES,
        ),
        (|it| it.json["nodes"] = vec![json!({}); MAX_NODES + 1].into(), MAX_NODES),
        (|it| it.json["skins"] = json!([{ "joints": vec![0; MAX_BONES + 1] }]), MAX_BONES),
        (|it| chain(it, MAX_DEPTH), MAX_DEPTH),
        (|it| paint(it, &png(4097, png::BitDepth::Eight)), MAX_TEXTURE_SIDE),
        (|it| it.json["animations"] = vec![json!({}); MAX_CLIPS + 1].into(), MAX_CLIPS),
    ];
    for (change, most) in cases {
        assert!(refusal(change).contains(&format!("the most is {most}.")), "{}", refusal(change));
    }
    let mut deep = GltfFile::triangle();
    chain(&mut deep, MAX_DEPTH - 1);
    assert_eq!(packed(&deep).nodes().len(), MAX_DEPTH);
    assert!(pack_with(vec![0; MAX_BYTES + 1], &[]).unwrap_err().contains("the most is 256 MiB"));
}

/// The paths of the numbers in a document.
fn numbers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(path),
        Value::Array(all) => {
            all.iter()
                .enumerate()
                .for_each(|(key, it)| numbers(it, format!("{path}/{key}"), found));
        }
        Value::Object(all) => {
            all.iter().for_each(|(key, it)| numbers(it, format!("{path}/{key}"), found));
        }
        _ => {}
    }
}

#[test]
fn no_wrong_number_makes_a_file_that_cannot_be_read() {
    let mut file = GltfFile::triangle();
    paint(&mut file, &jpeg());
    let (joints, weights) = (file.bytes(&[[0; 4]; 3]), file.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]));
    *primitive(&mut file) = json!({
        "attributes": { "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights },
        "indices": file.bytes(&[[0], [1], [2]]), "material": 0, "mode": 4,
    });
    file.push("materials", json!({ "normalTexture": { "index": 0, "scale": 1 } }));
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "children": [1], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        { "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] },
    ]);
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    let matrices = file.floats(&[glam::Mat4::IDENTITY.to_cols_array()]);
    file.push("skins", json!({ "joints": [1], "inverseBindMatrices": matrices, "skeleton": 1 }));
    let (input, output) = (file.floats(&[[0.0], [1.0]]), file.floats(&[[1.0; 3]; 2]));
    file.json["animations"] = json!([{
        "channels": [{ "sampler": 0, "target": { "node": 1, "path": "scale" } }],
        "samplers": [{ "input": input, "output": output }],
    }]);
    (file.json["scene"], file.json["scenes"]) = (0.into(), json!([{ "nodes": [0] }]));
    let (mut paths, mut accepted) = (Vec::new(), 0);
    numbers(&file.json, String::new(), &mut paths);

    for path in paths {
        let wrong = json!([0, 1, 2, 3, 5, 6, 5125, -1, 0.5, u32::MAX, u64::MAX, 1e39, null]);
        for wrong in wrong.as_array().unwrap() {
            let mut file = file.clone();
            *file.json.pointer_mut(&path).unwrap() = wrong.clone();
            let Ok(bytes) = pack_with(file.text(), &[]) else { continue };
            let model = Gltf::from_slice(&bytes).unwrap();

            assert!(corners(&model).iter().flatten().all(|it| it.is_finite()), "{path} {wrong}");
            assert!(model.nodes().filter_map(|node| node.light()).count() <= 1);
            assert!(Rig::parse(&bytes).is_ok(), "{path} {wrong}");
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
