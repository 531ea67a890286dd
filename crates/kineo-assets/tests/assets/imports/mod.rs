//! OBJ and FBX files.

mod fbx;
mod obj;

use glam::Vec3;
use kineo_assets::{Library, Posed, Source};
use kineo_core::{Animation, Mesh, Warnings};
use serde_json::Value;

use crate::builder::*;
use crate::others::corpus;

#[test]
fn real_files_have_the_triangles_bounds_and_poses_that_other_programs_give_them() {
    let Some(corpus) = corpus() else { return };
    let read = |name: &str| std::fs::read(corpus.join(name)).unwrap();
    let lists = ["obj/expected.json", "fbx/expected.json"]
        .map(|it| serde_json::from_slice::<Value>(&read(it)).unwrap());
    let mut library = Library::new(Source::open(&corpus).unwrap());
    let mut load = |name: &str| {
        let manifest = library.load(name, &[name.into()], &mut Warnings::default()).unwrap();
        assert_eq!(manifest.errors().next(), None);
        library.mesh(Mesh::named(name)).unwrap().clone()
    };
    for (name, facts) in
        lists.iter().flat_map(|it| it.as_object().unwrap()).filter(|it| it.1["played_on"].is_null())
    {
        let (mesh, unit) = (
            load(name),
            facts["centimetres_per_unit"].as_f64().map_or(1.0, |it| it as f32 / 100.0),
        );
        assert_eq!(facts["triangles"], mesh.triangles(), "{name}");
        assert_bounds_are(mesh.bounds, facts, unit);
        let sorted = |names: Vec<&str>| {
            std::collections::BTreeSet::from_iter(names.into_iter().map(String::from))
        };
        let clips = facts["clips"].as_array().into_iter().flatten().filter_map(Value::as_str);
        assert_eq!(
            sorted(mesh.clips.iter().map(|it| &*it.name).collect()),
            sorted(clips.collect())
        );

        for pose in facts["posed"].as_array().into_iter().flatten() {
            let animation = Animation::new(
                pose["clip"].as_str().unwrap(),
                pose["time"].as_f64().unwrap() as f32,
            );
            assert_bounds_are(mesh.tight_bounds(&posed(&mesh, &animation)), pose, unit);
            let exported = load(&format!("fbx/ufbx/{}", pose["obj"].as_str().unwrap()));
            let theirs: Vec<Vec3> = exported.posed_points(&Posed::rest(&exported)).collect();
            let slack = exported.bounds.size().length() / 1000.0;
            let is_theirs =
                |point: &Vec3| theirs.iter().any(|it| it.distance(*point / unit) < slack);
            assert!(points(&mesh, &animation).iter().all(is_theirs), "{pose}");
        }
    }
}
