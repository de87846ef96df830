//! A guess at what a misspelt name was meant to be.

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most = (name.len() / 3).clamp(1, 3);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= most);
    let scored = near.map(|candidate| (strsim::osa_distance(name, candidate), candidate));
    scored.filter(|&(distance, _)| distance <= most).min().map(|(_, candidate)| candidate)
}
