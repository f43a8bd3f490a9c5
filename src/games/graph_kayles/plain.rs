//! The games straight from their rules, on lists of vertices. It shares no code with `forms`.

use std::ops::ControlFlow;

use super::rules::Kayles;
use crate::engine::Ruleset;

/// A part is a component, by its vertices in ascending order.
pub struct Components {
    rules: Kayles,
    neighbours: Vec<Vec<u8>>,
}

impl Components {
    pub fn new(rules: Kayles, order: usize, edges: &[[u8; 2]]) -> Self {
        let mut neighbours = vec![Vec::new(); order];
        for &[a, b] in edges {
            neighbours[usize::from(a)].push(b);
            neighbours[usize::from(b)].push(a);
        }
        Components { rules, neighbours }
    }

    pub fn whole(&self) -> Vec<Vec<u8>> {
        self.parts((0..self.neighbours.len()).map(|vertex| vertex as u8).collect())
    }

    pub fn parts(&self, mut left: Vec<u8>) -> Vec<Vec<u8>> {
        let mut parts = Vec::new();
        while let Some(root) = left.pop() {
            let (mut part, mut done) = (vec![root], 0);
            while let Some(&vertex) = part.get(done) {
                let near = &self.neighbours[usize::from(vertex)];
                part.extend(left.extract_if(.., |other| near.contains(other)));
                done += 1;
            }
            part.sort_unstable();
            parts.push(part);
        }
        parts
    }
}

impl Ruleset for Components {
    type Part = Vec<u8>;

    fn options(
        &self,
        part: &Vec<u8>,
        mut visit: impl FnMut(&[Vec<u8>]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for &vertex in part {
            let near = &self.neighbours[usize::from(vertex)];
            let mut remove = |others: &[u8]| {
                let stays = |other: &u8| *other != vertex && !others.contains(other);
                visit(&self.parts(part.iter().copied().filter(stays).collect()))
            };
            match self.rules {
                Kayles::Node => remove(near)?,
                Kayles::Arc => (near.iter().filter(|&&end| end > vertex && part.contains(&end)))
                    .try_for_each(|&end| remove(&[end]))?,
            }
        }
        ControlFlow::Continue(())
    }
}
