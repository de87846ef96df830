//! Source locations.
//!
//! Nearly every op has a location of its own, so interning each would cost a hash and an allocation per op. A point in
//! a file is therefore packed into the 64 bits of its handle, if it fits:
//!
//! ```text
//!  63  62       40 39      14 13       0
//! | 1 | file's name |   line   |  column  |   a point in a file
//! | 0 |  2 + the index of an attribute    |   any other location; 1 is `unknown`
//! ```
//!
//! What can be packed always is, so that equal locations have equal handles.

use std::borrow::Cow;
use std::num::NonZeroU64;

use rustc_hash::FxHashSet;

use super::handle::Owner;
use super::uniquer::builtin;
use super::{AttrKind, Attribute, Context, Name, Nested, Param};

/// Where an op or a block argument came from.
///
/// A plain `file:line:col` is packed into the handle, so that parsing interns nothing per op. Every other
/// kind is an attribute. Equal locations have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    bits: NonZeroU64,
    owner: Owner,
}

/// What a [`Location`] says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocationKind {
    /// `unknown`
    Unknown,
    /// `"file":1:2`, or `"file":1:2 to 3:4`
    File(FileRange),
    /// `"name"(child)`
    Named {
        /// The name.
        name: Name,
        /// What it names, which may be unknown.
        child: Location,
    },
    /// `callsite(callee at caller)`
    CallSite {
        /// The place inside the called function.
        callee: Location,
        /// The call.
        caller: Location,
    },
    /// `fused<metadata>[a, b]`
    Fused {
        /// The places.
        locations: Vec<Location>,
        /// Why they belong together.
        metadata: Option<Attribute>,
    },
}

/// A stretch of a file. Lines and columns count from 1; a point ends where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    /// The file's name.
    pub file: Name,
    /// The first line.
    pub line: u32,
    /// The column in it.
    pub column: u32,
    /// The last line.
    pub end_line: u32,
    /// The column in it.
    pub end_column: u32,
}

builtin! {
    /// `loc(…)`: a location, as an attribute. See [`Location::to_attribute`].
    pub struct LocationAttr: AttrKind("loc") {
        kind: LocationKind,
    }

    fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
        Some("loc".into())
    }
}

const COLUMN_BITS: u32 = 14;
const LINE_BITS: u32 = 26;
const FILE_BITS: u32 = 23;
const PACKED: u64 = 1 << 63;
/// The bits of an unpacked location are this plus its attribute's index.
const FIRST_ATTRIBUTE: u64 = 2;

impl Location {
    /// No known place.
    pub const UNKNOWN: Location = Location { bits: NonZeroU64::MIN, owner: Owner::ANY };

    /// The location that says `kind`. A fused one drops unknown and repeated places and takes in
    /// those of fused ones with the same metadata; without metadata, a single place stands for itself.
    pub fn new(cx: &Context, kind: LocationKind) -> Location {
        let kind = match kind {
            LocationKind::Fused { locations, metadata } => {
                let locations = flatten(cx, locations, metadata);
                if locations.len() == 1 && metadata.is_none() {
                    return locations[0];
                }
                LocationKind::Fused { locations, metadata }
            }
            kind => kind,
        };
        Location::without_attribute(&kind)
            .unwrap_or_else(|| Location::stored(Attribute::intern(cx, LocationAttr { kind })))
    }

    /// A place in a file; lines and columns count from 1.
    #[inline]
    pub fn file(cx: &Context, file: Name, line: u32, column: u32) -> Location {
        Location::packed(file, line, column).unwrap_or_else(|| {
            Location::new(
                cx,
                LocationKind::File(FileRange { file, line, column, end_line: line, end_column: column }),
            )
        })
    }

    /// The place in the Rust source that calls this.
    #[track_caller]
    pub fn caller(cx: &Context) -> Location {
        let caller = std::panic::Location::caller();
        Location::file(cx, Name::new(cx, caller.file()), caller.line(), caller.column())
    }

    /// Several places as one.
    pub fn fused(cx: &Context, locations: impl IntoIterator<Item = Location>) -> Location {
        Location::new(cx, LocationKind::Fused { locations: locations.into_iter().collect(), metadata: None })
    }

    /// What it says.
    pub fn kind(self, cx: &Context) -> Cow<'_, LocationKind> {
        if self.bits.get() & PACKED != 0 {
            let field = |shift: u32, width: u32| (self.bits.get() >> shift & ((1 << width) - 1)) as u32;
            let file = Name::at(field(COLUMN_BITS + LINE_BITS, FILE_BITS) as usize, self.owner);
            let line = field(COLUMN_BITS, LINE_BITS);
            let column = field(0, COLUMN_BITS);
            return Cow::Owned(LocationKind::File(FileRange {
                file,
                line,
                column,
                end_line: line,
                end_column: column,
            }));
        }
        let stored = self.attribute().and_then(|attr| attr.get::<LocationAttr>(cx));
        stored.map_or(Cow::Owned(LocationKind::Unknown), |stored| Cow::Borrowed(&stored.kind))
    }

    /// The first place in a file that it holds; of a call site, the callee's comes first.
    pub fn file_range(self, cx: &Context) -> Option<FileRange> {
        let mut pending = vec![self];
        let mut seen = FxHashSet::default();
        while let Some(next) = pending.pop() {
            match &*next.kind(cx) {
                LocationKind::File(range) => return Some(*range),
                _ if !seen.insert(next) => {}
                LocationKind::Unknown => {}
                LocationKind::Named { child, .. } => pending.push(*child),
                LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
                LocationKind::Fused { locations, .. } => pending.extend(locations.iter().rev()),
            }
        }
        None
    }

    /// For a point that is packed, a number that grows with its line and its column.
    #[inline]
    pub(crate) fn rank_of_point(self) -> Option<u64> {
        Some(self.bits.get()).filter(|bits| bits & PACKED != 0)
    }

    /// The context that it belongs to, if that can be told.
    pub(in crate::ir) fn context(self) -> Option<Context> {
        if self == Location::UNKNOWN { None } else { Context::owning(self.owner) }
    }

    /// The location as an attribute.
    pub fn to_attribute(self, cx: &Context) -> Attribute {
        self.attribute()
            .unwrap_or_else(|| Attribute::intern(cx, LocationAttr { kind: self.kind(cx).into_owned() }))
    }

    /// The location that `attr` is, if it is one.
    pub fn from_attribute(cx: &Context, attr: Attribute) -> Option<Location> {
        let LocationAttr { kind } = attr.get(cx)?;
        Some(Location::without_attribute(kind).unwrap_or(Location::stored(attr)))
    }

    fn without_attribute(kind: &LocationKind) -> Option<Location> {
        match *kind {
            LocationKind::Unknown => Some(Location::UNKNOWN),
            LocationKind::Fused { ref locations, .. } if locations.is_empty() => Some(Location::UNKNOWN),
            LocationKind::File(FileRange { file, line, column, end_line, end_column })
                if (line, column) == (end_line, end_column) =>
            {
                Location::packed(file, line, column)
            }
            _ => None,
        }
    }

    #[inline]
    fn packed(file: Name, line: u32, column: u32) -> Option<Location> {
        let fits = file.index() >> FILE_BITS == 0 && line >> LINE_BITS == 0 && column >> COLUMN_BITS == 0;
        let bits = ((file.index() as u64) << LINE_BITS | u64::from(line)) << COLUMN_BITS | u64::from(column);
        Some(Location { bits: NonZeroU64::new(PACKED | bits).filter(|_| fits)?, owner: file.owner })
    }

    fn stored(attr: Attribute) -> Location {
        Location {
            bits: NonZeroU64::MIN.saturating_add(FIRST_ATTRIBUTE - 1 + attr.index() as u64),
            owner: attr.owner,
        }
    }

    fn attribute(self) -> Option<Attribute> {
        let index = self.bits.get().checked_sub(FIRST_ATTRIBUTE).filter(|_| self.bits.get() & PACKED == 0)?;
        Some(Attribute::at_index(index as usize, self.owner))
    }
}

fn flatten(cx: &Context, locations: Vec<Location>, metadata: Option<Attribute>) -> Vec<Location> {
    let mut flat = Vec::new();
    let mut seen = FxHashSet::default();
    for location in locations {
        match &*location.kind(cx) {
            LocationKind::Unknown => {}
            LocationKind::Fused { locations, metadata: inner } if *inner == metadata => {
                flat.extend(locations.iter().filter(|&&inner| seen.insert(inner)));
            }
            _ => flat.extend(seen.insert(location).then_some(location)),
        }
    }
    if flat.is_empty() && metadata.is_some() {
        flat.push(Location::UNKNOWN);
    }
    flat
}

/// Unknown locations and points in a file hold nothing, and are not visited.
impl Param for Location {
    fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
        self.attribute().each_nested(visit);
    }

    fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
        if let Some(mut attr) = self.attribute() {
            attr.map_nested(map);
            *self = Location::stored(attr);
        }
    }
}

impl Param for LocationKind {
    fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
        self.clone().map_nested(&mut |nested| {
            visit(nested);
            nested
        });
    }

    fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
        match self {
            LocationKind::Unknown | LocationKind::File(_) => {}
            LocationKind::Named { child, .. } => child.map_nested(map),
            LocationKind::CallSite { callee, caller } => {
                callee.map_nested(map);
                caller.map_nested(map);
            }
            LocationKind::Fused { locations, metadata } => {
                metadata.map_nested(map);
                locations.map_nested(map);
            }
        }
    }
}

impl std::fmt::Debug for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Location({:#x})", self.bits)
    }
}
