//! Text files and their names as people's editors and systems leave them.

use base64::prelude::*;
use kineo_core::{AssetErrorKind, Image, Shader};
use kineo_graph::Graph;
use serde_json::json;

use crate::builder::*;
use crate::sources::{from_zip, zip};

/// The same files in a folder and in a zip.
fn games(files: &[(String, Vec<u8>)]) -> [Game; 2] {
    let folder = Game::new();
    files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    [folder, from_zip(&zip(files))]
}

#[test]
fn every_text_format_loads_in_any_encoding_under_names_from_windows() {
    let model = Gltf::triangle().with("buffers/0/uri", json!("..\\Côte d'or\\a%20b.BIN"));
    let behaviours = [json!({"typeID": "kineo.Prefab", "scene": "Mes niveaux\\É.GLTF"})];
    let texts = [
        ("Mes niveaux/É.GLTF", format!("{:#}", model.json)),
        ("Mes niveaux/É.SCENE", format!("{:#}", json!({"name": "é", "behaviours": behaviours}))),
        ("Mes niveaux/É.JSON", "{\n\"typeID\": \"Tristeon::Actor\",\n\"name\": \"é\"}".into()),
        (
            "Mes niveaux/É.TMX",
            "<map tilewidth='1' tileheight='1'>\n<objectgroup>\n\
             <object template='..\\Côte d&apos;or\\é.TX'/></objectgroup></map>"
                .into(),
        ),
        (
            "Côte d'or/é.TX",
            "<template><tileset firstgid='1' source='.\\é.TSJ'/>\n<object name='é' gid='1'>\
             <properties><property name='a'>1\n2</property></properties></object></template>"
                .into(),
        ),
        ("Côte d'or/é.TSJ", "{\"tilewidth\": 1,\n\"tileheight\": 1, \"image\": \"é.PNG\"}".into()),
        ("É.WGSL", "// é\nfn displace(point: Point) -> vec3f {\nreturn vec3f(); }".into()),
        ("É.CSV", "é,1\nà,2\n".into()),
    ];
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            let text = format!("\u{feff}{text}").replace('\n', "\r\n");
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for encode in encodings {
        let mut files = Vec::from_iter(texts.iter().map(|it| (it.0.to_owned(), encode(&it.1))));
        files.push(("Côte d'or/a b.BIN".into(), model.binary.clone()));
        files.push(("Côte d'or/é.PNG".into(), png([9; 4])));
        for mut game in games(&files) {
            let [scene, actor, map] = [1, 2, 3].map(|at| texts[at].0);
            game.load("pack", [scene, actor, map, "É.WGSL", "É.CSV"]);
            assert_eq!(game.warnings.all(), []);
            for name in [scene, actor] {
                assert!(Graph::from_manifest(&game.manifest, name).unwrap().node("é").is_some());
            }
            assert_eq!(game.mesh("Mes niveaux\\É.GLTF").triangles(), 1);
            let object = game.manifest.tiled_map(map).unwrap().object("é").unwrap();
            assert_eq!(object.properties().get("a"), Some("1\n2".to_owned()));
            assert!(game.library.image(Image::named("Côte d'or/é.PNG")).is_some());
            assert!(game.library.shader(Shader::named("É.WGSL")).unwrap().displaces);
            assert_eq!(game.manifest.text("É.CSV"), Some("é,1\nà,2\n"));
        }
    }
}

#[test]
fn a_name_is_found_however_its_accents_are_stored() {
    let pairs = [
        ("été/a.txt", "e\u{301}te\u{301}/a.txt"),
        ("\u{ac01}", "\u{1100}\u{1161}\u{11a8}"),
        ("ガйệ", "カ\u{3099}и\u{306}e\u{323}\u{302}"),
    ];
    for (whole, split) in pairs {
        for (stored, asked) in [(whole, split), (split, whole)] {
            for mut game in games(&[(stored.into(), b"text".into())]) {
                game.load("pack", [stored, asked]);
                assert_eq!([stored, asked].map(|it| game.manifest.text(it)), [Some("text"); 2]);
            }
        }
    }
    for mut game in games(&[("E\u{301}te\u{301}".into(), Vec::new())]) {
        game.load("pack", ["été", "Ètè"]);
        assert_says(game.error("été"), "is named \"Été\", and letter case matters");
        assert_eq!(game.error("Ètè").kind(), AssetErrorKind::NotFound);
    }
}

#[test]
fn a_text_file_in_an_old_encoding_keeps_its_bytes_and_says_why_it_has_no_text() {
    let game = Game::with_file("a.csv", b"name\nZo\xe9");
    assert_eq!(
        (game.manifest.text("a.csv"), game.manifest.bytes("a.csv").unwrap().len()),
        (None, 8)
    );
    assert_says(&game.warnings.all()[0], "line 2, column 3: the byte 0xE9 is not UTF-8");
    assert!(Game::with_file("a.dat", b"Zo\xe9").codes().is_empty());
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_by_every_reader() {
    let bytes = Vec::from_iter("{}\n".encode_utf16().flat_map(u16::to_le_bytes));
    let cause = "line 1, column 2: found a zero byte, as in UTF-16 without a byte-order mark";
    for name in ["a.scene", "a.gltf", "a.tmx", "a.tsj", "a.wgsl"] {
        assert_says(Game::with_file(name, bytes.clone()).error(name), cause);
    }
    let game = Game::with_file("a.json", bytes);
    assert_eq!(game.manifest.text("a.json"), None);
    assert_says(&game.warnings.all()[0], cause);
}

#[test]
fn a_data_uri_may_be_percent_encoded_wrapped_or_unpadded() {
    let model = Gltf::triangle();
    let escaped = String::from_iter(model.binary.iter().map(|byte| format!("%{byte:02x}")));
    let base64 = BASE64_STANDARD_NO_PAD.encode([&model.binary[..], &[0]].concat());
    let (first, rest) = base64.split_at(10);
    for uri in [format!("data:,{escaped}"), format!(" DATA:a/b;BASE64,{first}\r\n%20{rest}")] {
        let text = Gltf::triangle().with("buffers/0/uri", json!(uri)).json.to_string();
        assert_eq!(Game::with_file("a.gltf", text).mesh("a.gltf").triangles(), 1);
    }
    let text = model.with("buffers/0/uri", json!("data:AAAA")).json.to_string();
    assert_says(Game::with_file("a.gltf", text).error("a.gltf"), "the data URI has no comma");
}

#[test]
fn a_model_may_repeat_a_key_and_have_spaces_around_a_uri() {
    let model = Gltf::triangle().with("buffers/0/uri", json!(" a.b\nin\t"));
    let mut game = Game::new();
    game.write("a.gltf", model.json.to_string().replacen('{', "{\"nodes\": [], ", 1));
    game.write("a.bin", model.binary);
    game.load("pack", ["a.gltf"]);
    assert_eq!(game.mesh("a.gltf").triangles(), 1);
}

#[test]
fn a_misspelt_built_in_that_a_scene_file_names_is_an_error_that_gives_the_right_one() {
    let mesh = |name| json!({"typeID": "kineo.Mesh", "mesh": name});
    let scene = json!({"behaviours": [mesh("kineo:cub"), mesh("kineo:cone")]});
    let game = Game::with_file("a.scene", scene.to_string());
    assert_eq!(
        Vec::from_iter(game.manifest.errors().map(|it| it.kind())),
        [AssetErrorKind::NotFound]
    );
    assert_says(game.error("kineo:cub"), "is it \"kineo:cube\"?");
    for name in kineo_core::asset::BUILT_IN {
        let library = &game.library;
        assert!(
            library.mesh(kineo_core::Mesh::named(name)).is_some()
                != library.image(Image::named(name)).is_some()
        );
    }
}
