//! A finite commutative monoid with its P-portion, and its presentation.
//!
//! Each element has a least word, where the last generator counts most. The elements are numbered in
//! the order of those words, from the identity.

use serde::{Deserialize, Serialize};

pub type Element = u32;
pub const IDENTITY: Element = 0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Monoid {
    /// For each generator, its product with each element.
    pub products: Vec<Vec<Element>>,
    /// Ascending.
    pub p_portion: Vec<Element>,
    #[serde(skip)]
    is_p: Vec<bool>,
    /// For each element but the identity: its word less the last letter, and that generator.
    #[serde(skip)]
    last_steps: Vec<(Element, usize)>,
}

#[derive(Deserialize)]
struct Saved {
    products: Vec<Vec<Element>>,
    p_portion: Vec<Element>,
}

impl TryFrom<Saved> for Monoid {
    type Error = &'static str;

    fn try_from(Saved { products, p_portion }: Saved) -> Result<Self, Self::Error> {
        Monoid::new(products, p_portion).ok_or("the monoid makes no sense")
    }
}

impl Monoid {
    pub fn trivial() -> Self {
        let (products, p_portion, last_steps) = Default::default();
        Monoid { products, p_portion, is_p: vec![false], last_steps }
    }

    /// `None` unless the generators reach every element, in the order of its number.
    pub fn new(products: Vec<Vec<Element>>, p_portion: Vec<Element>) -> Option<Self> {
        let mut last_steps = Vec::new();
        for (generator, products) in products.iter().enumerate() {
            let mut element = 0;
            while element <= last_steps.len() {
                match (*products.get(element)? as usize).checked_sub(last_steps.len()) {
                    None | Some(0) => {}
                    Some(1) => last_steps.push((element as Element, generator)),
                    Some(_) => return None,
                }
                element += 1;
            }
        }
        let order = last_steps.len() + 1;
        let are_elements = |all: &[Element]| all.iter().all(|&element| (element as usize) < order);
        let is_sound = products.iter().all(|row| row.len() == order && are_elements(row))
            && p_portion.is_sorted_by(|a, b| a < b)
            && are_elements(&p_portion);
        let is_p = (0..order as Element).map(|x| p_portion.binary_search(&x).is_ok()).collect();
        is_sound.then_some(Monoid { products, p_portion, is_p, last_steps })
    }

    pub fn order(&self) -> usize {
        self.last_steps.len() + 1
    }

    pub fn is_p(&self, element: Element) -> bool {
        self.is_p[element as usize]
    }

    pub fn product(&self, a: Element, b: Element) -> Element {
        self.times_letters(a, self.letters(b))
    }

    /// The product of `factor` with each element.
    pub fn multiples(&self, factor: Element) -> Vec<Element> {
        let mut multiples = vec![factor];
        for &(earlier, generator) in &self.last_steps {
            multiples.push(self.products[generator][multiples[earlier as usize] as usize]);
        }
        multiples
    }

    fn times_letters(&self, start: Element, letters: impl Iterator<Item = usize>) -> Element {
        letters.fold(start, |product, generator| self.products[generator][product as usize])
    }

    fn last_step(&self, element: Element) -> Option<(Element, usize)> {
        Some(self.last_steps[element.checked_sub(1)? as usize])
    }

    /// The generators in an element's word, from the last.
    fn letters(&self, element: Element) -> impl Iterator<Item = usize> + Clone {
        let steps = std::iter::successors(self.last_step(element), |step| self.last_step(step.0));
        steps.map(|(_, generator)| generator)
    }

    /// Like `ab^2`.
    pub fn word(&self, element: Element) -> String {
        spelled(self.letters(element).collect())
    }

    /// The letters a to z, and then a1 to z1, and so on.
    pub fn generators(&self) -> impl Iterator<Item = String> {
        (0..self.products.len()).map(name)
    }

    /// Each word that is not the least of its element, though all its divisors are, with that least
    /// word. These present the monoid, and rewrite any word to the least.
    pub fn relations(&self) -> Vec<(String, String)> {
        let times = |element: Element, generator: usize| self.products[generator][element as usize];
        let is_least =
            |element, last| self.last_step(times(element, last)) == Some((element, last));
        let mut relations = Vec::new();
        for last in 0..self.products.len() {
            let elements = (0..self.order() as Element)
                .take_while(|&element| self.letters(element).next() <= Some(last));
            for element in elements.filter(|&element| !is_least(element, last)) {
                let letters: Vec<usize> = self.letters(element).collect();
                let without = |at: usize| {
                    let others = letters[..at].iter().chain(&letters[at + 1..]);
                    self.times_letters(IDENTITY, others.copied())
                };
                let mut places =
                    (0..letters.len()).filter(|&at| letters.get(at + 1) != letters.get(at));
                if places.all(|at| is_least(without(at), last)) {
                    let word = spelled([&[last], &letters[..]].concat());
                    relations.push((word, self.word(times(element, last))));
                }
            }
        }
        relations
    }
}

fn name(generator: usize) -> String {
    let letter = char::from(b'a' + (generator % 26) as u8);
    match generator / 26 {
        0 => letter.to_string(),
        round => format!("{letter}{round}"),
    }
}

/// The word with these letters, which descend.
fn spelled(letters: Vec<usize>) -> String {
    let powers = letters.chunk_by(|a, b| a == b).rev().map(|run| match run.len() {
        1 => name(run[0]),
        power => format!("{}^{power}", name(run[0])),
    });
    if letters.is_empty() { "1".to_owned() } else { powers.collect() }
}
