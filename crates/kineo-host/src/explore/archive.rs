//! The states that are worth playing on from, and the choice among them.
//!
//! A milestone is a value that some part of the Model has never had before, such as a key in a bag.
//! Each has its own map of the world, which holds the best states that have the milestone in each
//! cell. So once the key is found, every place is new again, and the door is soon among them. One
//! more map holds the states in which two milestones were first had together. The method joins Go-Explore (Ecoffet et al., 2019) to search by novelty of width two (Lipovetzky and
//! Geffner, 2012).

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kineo_core::Rng;

use super::moves::weighted;
use super::outing::Sample;
use super::outline::{Leaf, Sort, mix};
use super::player::State;

/// How many values of one field become milestones, and how many of those that appear together.
const MOST_A_FIELD: usize = 64;
const MOST_AT_ONCE: usize = 4;

/// About how much memory the states may take.
const MOST_BYTES: usize = 1 << 30;

/// The places among the milestones of those that every state has: the one whose map is the world's, and
/// the one whose cells are pairs.
const WORLD: usize = 0;
const PAIRS: usize = 1;

/// A state, with the milestones that it has.
pub struct Entry {
    pub state: Arc<State>,
    milestones: Vec<u32>,
    is_steady: bool,
}

#[derive(Default)]
struct Field {
    /// Those of its values that are milestones.
    milestones: Vec<u32>,
    sort: Sort,
    picks: f32,
    /// What playing on from its milestones has brought.
    gains: f32,
    /// In how many samples it has changed, and the last of those.
    changes: u32,
    changed_at: u64,
}

#[derive(Default)]
struct Milestone {
    field: u64,
    /// Its part of the worth of all that appeared with it.
    share: f32,
    /// In how many samples a state has kept it, and has not.
    kept: u32,
    lost: u32,
    picks: f32,
    /// The state with the shortest way to it.
    first: Option<Arc<Entry>>,
    map: Map,
}

#[derive(Default)]
struct Map {
    spots: Vec<Spot>,
    by_cell: HashMap<u64, usize>,
}

struct Spot {
    cell: u64,
    /// The state that has come furthest, and the one with the shortest way.
    richest: Arc<Entry>,
    shortest: Arc<Entry>,
    /// The former's, when it was last worked out.
    score: f32,
    picks: f32,
}

/// A state that has been chosen, and the milestone that it was chosen for.
#[derive(Clone)]
pub struct Choice {
    pub entry: Arc<Entry>,
    milestone: usize,
    spot: Option<usize>,
    /// Whether it is the first time for that milestone.
    pub is_first: bool,
}

pub struct Archive {
    milestones: Vec<Milestone>,
    /// Each value that has been seen, with its milestone if it is one.
    values: HashMap<u64, Option<u32>>,
    fields: HashMap<u64, Field>,
    /// Those that have milestones, in the order that they got them.
    notable: Vec<u64>,
    visits: HashMap<u64, u32>,
    pairs: HashSet<(u32, u32)>,
    samples: u64,
    outings: u32,
    /// How many states the maps and milestones hold, at most.
    pub states: usize,
    most_states: usize,
}

fn key(leaf: &Leaf) -> u64 {
    mix(leaf.place, leaf.class)
}

impl Archive {
    pub fn new(state: Arc<State>, leaves: &[Leaf]) -> Archive {
        let first = Some(Arc::new(Entry { state, milestones: Vec::new(), is_steady: true }));
        Archive {
            milestones: [first.clone(), first]
                .map(|first| Milestone { first, ..Milestone::default() })
                .into(),
            pairs: HashSet::default(),
            values: leaves.iter().map(|leaf| (key(leaf), None)).collect(),
            fields: HashMap::default(),
            notable: Vec::new(),
            visits: HashMap::default(),
            samples: 0,
            outings: 0,
            states: 1,
            most_states: usize::MAX,
        }
    }

    /// Near 1 for a field that seldom changes, and near 0 for a timer.
    fn rarity(&self, field: u64) -> f32 {
        let changes = self.fields.get(&field).map_or(0, |field| field.changes);
        1.0 / (1.0 + 40.0 * changes as f32 / (self.samples as f32 + 20.0))
    }

    fn worth(&self, milestone: &Milestone) -> f32 {
        milestone.share * self.rarity(milestone.field) * self.meaning(milestone.field)
    }

    /// How much one more value of a field says. The tenth point of a score says much, and the
    /// tenth name that is typed next to nothing.
    fn meaning(&self, field: u64) -> f32 {
        self.fields.get(&field).map_or(0.0, |field| {
            let plenty = match field.sort {
                Sort::Count => 24.0,
                Sort::Variant => 8.0,
                Sort::Name => 3.0,
                Sort::Measure => 2.0,
            };
            let glut = field.milestones.len() as f32 / plenty;
            1.0 / (1.0 + glut * glut)
        })
    }

    /// First a field, so that one with many values does not crowd out the rest.
    fn choose_milestone(&self, rng: &mut Rng) -> Option<usize> {
        let appeal = |at: &u32| {
            let it = &self.milestones[*at as usize];
            let lasts = if self.is_lasting(it) { 1.0 } else { 1.0 / (1.0 + it.picks) };
            (*at as usize, it.share * lasts / ((1.0 + it.picks) * (1.0 + it.picks)))
        };
        let promise = |id: &u64| {
            let (field, rarity) = (&self.fields[id], self.rarity(*id));
            let best = field.milestones.iter().map(|it| appeal(it).1).fold(0.0, f32::max);
            (
                *id,
                rarity * rarity * self.meaning(*id) * best.sqrt() * (1.0 + field.gains)
                    / (1.0 + field.picks).sqrt(),
            )
        };
        let fields = Vec::from_iter(self.notable.iter().map(promise));
        let field = weighted(rng, fields.into_iter())?;
        weighted(rng, self.fields[&field].milestones.iter().map(appeal))
    }

    /// Whether states keep it for long enough to take it elsewhere.
    fn is_lasting(&self, milestone: &Milestone) -> bool {
        milestone.kept >= 2 + 4 * milestone.lost && self.rarity(milestone.field) > 0.1
    }

    /// How far a state has come.
    fn score(&self, entry: &Entry) -> f32 {
        let milestones = entry.milestones.iter().map(|at| &self.milestones[*at as usize]);
        milestones.filter(|it| self.is_lasting(it)).map(|it| self.worth(it)).sum()
    }

    pub fn choose(&mut self, rng: &mut Rng) -> Choice {
        let at = match rng.below(20) {
            0..7 => WORLD,
            7..11 if !self.milestones[PAIRS].map.spots.is_empty() => PAIRS,
            _ => self.choose_milestone(rng).unwrap_or(WORLD),
        };
        let milestone = &self.milestones[at];
        let spots = &milestone.map.spots;
        let spot = if spots.is_empty() || rng.chance(1.0 / (2.0 + milestone.picks)) {
            None
        } else {
            // The edge of the known world is where few Outings have come, however often it was tried.
            let seeks_edge = at == WORLD && rng.chance(0.6);
            let greed = if seeks_edge { 0.0 } else { [0.0, 1.0, 4.0][rng.below(3)] };
            let appeal = |at: &usize| {
                let Spot { cell, score, picks, .. } = spots[*at];
                let visits = self.visits.get(&cell).map_or(1.0, |visits| *visits as f32);
                // Most places are in the air, and most of those lead only to a fall.
                let footing = if spots[*at].shortest.is_steady {
                    if seeks_edge { 14.0 } else { 5.0 }
                } else {
                    0.0
                };
                greed * score + footing
                    - libm::log2f(if seeks_edge {
                        (1.0 + picks) * visits * visits
                    } else {
                        (1.0 + picks) * (1.0 + picks) * visits.sqrt()
                    })
            };
            let some = Vec::from_iter(
                (0..4 + spots.len().isqrt() * if seeks_edge { 4 } else { 1 })
                    .map(|_| rng.below(spots.len())),
            );
            some.into_iter().max_by(|a, b| appeal(a).total_cmp(&appeal(b)))
        };
        let milestone = &mut self.milestones[at];
        let is_first = milestone.picks == 0.0;
        milestone.picks += 1.0;
        self.fields.entry(milestone.field).or_default().picks += 1.0;
        let entry = match spot.map(|spot| &mut milestone.map.spots[spot]) {
            Some(spot) => {
                spot.picks += 1.0;
                if rng.chance(0.5) { spot.richest.clone() } else { spot.shortest.clone() }
            }
            None => milestone.first.clone().expect("a milestone is made with a state"),
        };
        Choice { entry, milestone: at, spot, is_first }
    }

    /// Makes a choice unlikely from here on.
    pub fn shun(&mut self, choice: &Choice) {
        let milestone = &mut self.milestones[choice.milestone];
        milestone.picks += 4.0;
        choice.spot.into_iter().for_each(|spot| milestone.map.spots[spot].picks += 16.0);
    }

    /// Takes in the samples of one Outing.
    pub fn add(&mut self, choice: &Choice, samples: Vec<Sample>) {
        self.outings += 1;
        let (mut held, mut gains) = (choice.entry.milestones.clone(), 0.0);
        for Sample { state, changes, cell, is_steady, size } in samples {
            self.samples += 1;
            self.most_states = (MOST_BYTES / (size * 8 + 4096)).max(256);
            for leaf in changes.old.iter().chain(&changes.new) {
                let field = self.fields.entry(leaf.field).or_default();
                field.changes += u32::from(
                    std::mem::replace(&mut field.changed_at, self.samples) != self.samples,
                );
            }
            let of = |leaf: &Leaf| self.values.get(&key(leaf)).copied().flatten();
            let lost = HashSet::from_iter(changes.old.iter().filter_map(of));
            held.retain(|at| {
                let (milestone, is_lost) = (&mut self.milestones[*at as usize], lost.contains(at));
                *if is_lost { &mut milestone.lost } else { &mut milestone.kept } += 1;
                !is_lost
            });
            let old = self.milestones.len();
            self.add_milestones(&changes.new);
            let known = held.len();
            held.extend(
                changes
                    .new
                    .iter()
                    .filter_map(|leaf| self.values.get(&key(leaf)).copied().flatten()),
            );
            gains += self.milestones[old..]
                .iter()
                .map(|it| self.worth(it) * self.rarity(it.field))
                .sum::<f32>();

            let visits = self.visits.entry(cell).or_default();
            *visits += 1;
            gains += if *visits == 1 { 0.5 } else { 0.0 };
            let entry = Arc::new(Entry { state, milestones: held.clone(), is_steady });
            let mut is_kept = false;
            for at in &held[known..] {
                let first = &mut self.milestones[*at as usize].first;
                is_kept |= first.is_none();
                if first.as_ref().is_none_or(|it| entry.state.trail.len() < it.state.trail.len()) {
                    *first = Some(entry.clone());
                }
            }
            let score = self.score(&entry);
            if let Some(pair) =
                self.new_pair(&held, known).filter(|_| self.states < self.most_states)
            {
                is_kept |= self.milestones[PAIRS].map.offer(pair, &entry, score, true);
            }
            for at in held.iter().map(|at| *at as usize).chain([WORLD]) {
                if at == WORLD || self.is_lasting(&self.milestones[at]) {
                    let has_room = self.states < self.most_states
                        || at == WORLD && self.states < 2 * self.most_states;
                    let is_new = self.milestones[at].map.offer(cell, &entry, score, has_room);
                    gains += if is_new && at == choice.milestone { 0.1 } else { 0.0 };
                    is_kept |= is_new;
                }
            }
            self.states += usize::from(is_kept);
        }
        self.fields.entry(self.milestones[choice.milestone].field).or_default().gains +=
            gains.min(2.0);
        if self.outings.is_multiple_of(64) {
            self.score_again();
        }
    }

    /// A hash of two lasting milestones that no state has had together. Those from `gained` on are new to it.
    fn new_pair(&mut self, held: &[u32], gained: usize) -> Option<u64> {
        let lasts = |at: &&u32| {
            let it = &self.milestones[**at as usize];
            self.is_lasting(it)
                && self.meaning(it.field) > 0.5
                && self.fields[&it.field].sort != Sort::Measure
        };
        let pairs = held[gained..]
            .iter()
            .filter(lasts)
            .flat_map(|a| held.iter().filter(lasts).map(move |b| (*a.min(b), *a.max(b))));
        let new =
            Vec::from_iter(pairs.filter(|pair| pair.0 != pair.1 && !self.pairs.contains(pair)));
        self.pairs.extend(&new);
        new.first().map(|(a, b)| mix((*a).into(), (*b).into()))
    }

    fn add_milestones(&mut self, leaves: &[Leaf]) {
        // By their paths too, since a hash map's come in any order.
        let mut new =
            Vec::from_iter(leaves.iter().filter(|it| !self.values.contains_key(&key(it))));
        new.retain(|leaf| self.fields[&leaf.field].milestones.len() < MOST_A_FIELD);
        let rank = |leaf: &Leaf| {
            (
                self.fields[&leaf.field].changes.max(1).ilog2() / 2
                    + 2 * u32::from(matches!(leaf.sort, Sort::Measure | Sort::Name)),
                leaf.depth,
                leaf.place,
            )
        };
        new.sort_by_cached_key(|leaf| rank(leaf));
        let chosen = new.len().min(MOST_AT_ONCE);
        // What takes long to find is likelier to be progress.
        let share = libm::log2f(4.0 + self.outings as f32 / 16.0) / 2.0 / (chosen as f32).sqrt();
        for (at, leaf) in new.into_iter().enumerate() {
            let milestone = (at < chosen).then_some(self.milestones.len() as u32);
            if self.values.insert(key(leaf), milestone).is_none() && at < chosen {
                let field = self.fields.entry(leaf.field).or_default();
                self.notable.extend(field.milestones.is_empty().then_some(leaf.field));
                field.milestones.extend(milestone);
                field.sort = leaf.sort;
                self.milestones.push(Milestone {
                    field: leaf.field,
                    share,
                    ..Milestone::default()
                });
            }
        }
    }

    /// What is known of the milestones changes, and the scores with it. It also counts the states.
    fn score_again(&mut self) {
        let (mut scores, mut others) = (BTreeMap::new(), HashSet::default());
        for milestone in &self.milestones {
            others.extend(milestone.first.iter().map(Arc::as_ptr));
            for spot in &milestone.map.spots {
                scores
                    .entry(Arc::as_ptr(&spot.richest))
                    .or_insert_with(|| self.score(&spot.richest));
                others.insert(Arc::as_ptr(&spot.shortest));
            }
        }
        let spots = self.milestones.iter_mut().flat_map(|it| &mut it.map.spots);
        spots.for_each(|spot| spot.score = scores[&Arc::as_ptr(&spot.richest)]);
        others.extend(scores.into_keys());
        self.states = others.len();
    }
}

impl Map {
    /// Tells whether the cell is new. With no room, only known cells take states.
    fn offer(&mut self, cell: u64, entry: &Arc<Entry>, score: f32, has_room: bool) -> bool {
        let Some(spot) = self.by_cell.get(&cell).map(|at| &mut self.spots[*at]) else {
            if has_room {
                self.by_cell.insert(cell, self.spots.len());
                let (richest, shortest) = (entry.clone(), entry.clone());
                self.spots.push(Spot { cell, richest, shortest, score, picks: 0.0 });
            }
            return has_room;
        };
        if entry.is_steady != spot.shortest.is_steady {
            if entry.is_steady {
                *spot = Spot {
                    cell,
                    richest: entry.clone(),
                    shortest: entry.clone(),
                    score,
                    picks: 0.0,
                };
            }
            return false;
        }
        let length = entry.state.trail.len();
        let is_richer = score > spot.score + 0.25;
        if is_richer || score > spot.score - 0.05 && length < spot.richest.state.trail.len() {
            (spot.richest, spot.score) = (entry.clone(), score);
            spot.picks *= if is_richer { 0.25 } else { 1.0 };
        }
        if length < spot.shortest.state.trail.len() {
            (spot.shortest, spot.picks) = (entry.clone(), spot.picks * 0.75);
        }
        false
    }
}
