//! OBJ and MTL files that the tests write.

use glam::{Vec2, vec2, vec3};
use kineo_assets::Topology;
use kineo_core::{AlphaMode, Color};

use super::*;

const ROOF: &str = "v 0 0 0\nv 0 0 1\nv 1 1 1\nv 1 1 0\nv 2 0 1\nv 2 0 0\n";

fn normals(text: &str) -> Vec<Vec3> {
    let mesh = Game::with_file("a.obj", text).mesh("a.obj");
    mesh.parts[0].primitive.vertices.iter().map(|vertex| vertex.normal).collect()
}

#[test]
fn faces_without_normals_are_flat_unless_they_are_smoothed_together() {
    let slope = vec3(-1.0, 1.0, 0.0).normalize();
    let flat = normals(&format!("{ROOF}f 1 2 3 4\nf 4 3 5 6"));
    let smooth = normals(&format!("{ROOF}s 1\nf 1 2 3 4\nf -3 -4 -2 -1"));
    assert_eq!((flat.len(), smooth.len()), (8, 6));
    assert_near(flat[2], slope);
    assert_near(smooth[0], slope);
    assert_near(smooth[2], Vec3::Y);
    assert_near(normals(&format!("{ROOF}vn 0 0 2\nf 1//1 2//1 3//1"))[0], Vec3::Z);
}

#[test]
fn objects_are_nodes_and_the_file_is_data_too() {
    let text =
        format!("{ROOF}o Left wing\ng a\nf 1 2 3\no Rail\nl 1 2 3\np 6\no Left wing\nf 1 3 4\n");
    let game = Game::with_file("a.obj", &text);
    let kinds = |name| {
        Vec::from_iter(
            game.mesh(name)
                .parts
                .iter()
                .map(|it| (it.primitive.topology, it.primitive.indices.len())),
        )
    };
    assert_eq!(kinds("a.obj#Left wing"), [(Topology::Triangles, 6)]);
    assert_eq!(kinds("a.obj#Rail"), [(Topology::Lines, 4), (Topology::Points, 1)]);
    assert_eq!(game.manifest.text("a.obj"), Some(&*text));
}

#[test]
fn a_file_as_programs_save_it_is_the_same_mesh() {
    let clean = format!("{ROOF}f 1 2 3 4\n");
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let messy = [
        &b"# \xa9 C:\\\r\n"[..],
        ROOF.replace('\n', " \r\n").as_bytes(),
        b"\tf  1 2 \\\r\n 3\t4 # end",
    ]
    .concat();
    for bytes in [utf16, messy, clean.replace('\n', "\r").into()] {
        let mesh = Game::with_file("a.obj", bytes).mesh("a.obj");
        assert_eq!((mesh.triangles(), mesh.bounds.max), (2, Vec3::ONE));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (line, cause) in [
        ("f 1 2 7", "no vertex 7 among the 6"),
        ("f 1 2 0", "no vertex 0"),
        ("f 1/1 2/1 3/1", "no texture coordinate 1"),
        ("f 1 2", "expected 3 vertices"),
        ("v 1,5 0 0", "expected a number"),
        ("v 1 2", "expected 3 numbers"),
        ("v nan 0 0", "NaN"),
        ("<<<<<<< HEAD", "merge conflict"),
    ] {
        let game = Game::with_file("a.obj", format!("{ROOF}{line}\nf 1 2 3"));
        ["a.obj: line 7: ", cause]
            .into_iter()
            .for_each(|part| assert_says(game.error("a.obj"), part));
    }
}

fn with_material(material: &str) -> Game {
    let mut game = Game::new();
    game.write(
        "a.obj",
        format!("mtllib my things.mtl\n{ROOF}vt 0.25 0.25\nusemtl x\nf 1/1 2/1 3/1"),
    );
    game.write("my things.mtl", format!("newmtl x\n{material}"));
    game.write("textures/red paint.png", png([255, 0, 0, 255]));
    game.write("grey.png", png([64, 64, 64, 255]));
    game.write("flat.png", png([128, 128, 255, 255]));
    game.load("pack", ["a.obj"]);
    game
}

#[test]
fn a_material_has_its_colours_and_its_maps() {
    let surface = |text: &str| with_material(text).mesh("a.obj").parts[0].primitive.surface.clone();
    let plain = surface("Kd 0.5 0.25 0\nKe 2\nNs 250\nd 0.5\nTr 0.9\nPm 1");
    assert_eq!(
        (plain.base_color, plain.emissive),
        (Color::rgba(0.5, 0.25, 0.0, 0.5), Color::gray(2.0))
    );
    assert_eq!((plain.roughness, plain.metallic, plain.alpha_mode), (0.5, 1.0, AlphaMode::Blend));

    let text = "Kd 0 0 0\nmap_Kd -s 2 2 1 -o 0 0.25 C:\\art\\red paint.png\nmap_d grey.png\nmap_Pr grey.png\nmap_Bump -bm 0.5 flat.png";
    let game = with_material(text);
    let primitive = &game.mesh("a.obj").parts[0].primitive;
    let [color, finish, normal, ..] = primitive.surface.maps.clone();
    let (color, uv) = (color.unwrap(), Vec2::from(primitive.details[0].uvs[0]));
    assert_eq!(
        (&color.texture.levels[0][..4], finish.unwrap().texture.levels[0][1]),
        (&[255, 0, 0, 64][..], 64)
    );
    assert_eq!((uv, color.uv_transform.transform_point2(uv)), (vec2(0.25, 0.75), vec2(0.5, 0.25)));
    assert_eq!((primitive.surface.base_color, primitive.surface.normal_scale), (Color::WHITE, 0.5));
    assert!(normal.is_some() && primitive.details[0].tangent[3] != 0.0 && game.codes().is_empty());
}

#[test]
fn what_a_material_lacks_is_told_and_the_mesh_loads() {
    for (text, code, cause) in [
        ("map_Kd gone.png", "texture-failed", "gone.png\": it is not there"),
        ("bump grey.png", "asset-flawed", "holds heights"),
        ("Kd red", "asset-flawed", "my things.mtl\": line 2: expected a number"),
    ] {
        let game = with_material(text);
        assert_eq!((game.codes(), game.mesh("a.obj").triangles()), (vec![code], 1));
        assert_says(&game.warnings.all()[0], cause);
    }
}
