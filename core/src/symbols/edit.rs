//! Renaming, replacing and inserting symbols.
//!
//! All new types and attributes are worked out before the first is set, so a change that fails changes nothing.

use super::references::defined_values;
use super::{SymbolIndex, unregistered};
use crate::ir::{
    Attribute, Context, InsertPoint, Ir, Name, Nested, Op, OpaqueAttr, OpaqueType, Result, SymbolRefAttr,
    Type, Value,
};
use crate::traits::{SymbolTable, Terminator};
use crate::{ensure, message};

enum Change {
    Inherent(Op, usize, Attribute),
    Discardable(Op, Name, Attribute),
    Type(Value, Type),
}

/// The references to `symbol` that are looked up in `table` are to call it `name`.
#[derive(Clone, Copy)]
struct Redirection {
    table: Op,
    symbol: Op,
    name: Name,
}

impl SymbolIndex {
    /// Gives `symbol` another name, there and in every reference to it.
    ///
    /// # Errors
    /// If its table has that name already, or a reference can't be changed, as one in a named recursive type can't.
    /// Nothing is changed then.
    pub fn rename(&mut self, symbol: Op, name: impl AsRef<[u8]>, ir: &mut Ir) -> Result {
        let (table, old) = self.place_of(symbol, ir)?;
        let name = Name::new(ir, name);
        if name == old {
            return Ok(());
        }
        if let Some(other) = self.names.get(table, name, ir) {
            let error = symbol.error(ir, message!("can't be renamed to '@{name}', which is taken"));
            return Err(error.note_at(other.location(ir), "it is defined here"));
        }
        let changes = self.redirect(symbol, name, ir)?;
        set_name(symbol, name, ir)?;
        self.names.0.remove(&(table, old));
        self.names.0.insert((table, name), symbol);
        apply(changes, ir)
    }

    /// Makes every reference to `old` one to `new`, which is a symbol of the same table.
    ///
    /// # Errors
    /// If it is not, or a reference can't be changed. Nothing is changed then.
    pub fn replace_uses(&mut self, old: Op, new: Op, ir: &mut Ir) -> Result {
        let (table, name) = self.place_of(new, ir)?;
        if self.place_of(old, ir)?.0 != table {
            return Err(old.error(ir, message!("can't be replaced by '@{name}', which is in another table")));
        }
        if old == new {
            return Ok(());
        }
        let changes = self.redirect(old, name, ir)?;
        apply(changes, ir)?;
        let users = self.users(old, ir);
        self.users.remove(&old);
        // A reference through `old` now ends at a member of `new`.
        let members: Vec<Op> = old.walk_if(ir, |op| op.has::<SymbolTable>(ir)).skip(1).collect();
        for member in members {
            let Some(listed) = self.users.get_mut(&member) else { continue };
            listed.retain(|&user| !user.is_erased(ir) && old != user && old.contains(ir, user));
        }
        for user in users {
            let Some(table) = self.table_around(user, ir) else { continue };
            self.references.for_each(user, ir, |reference| {
                for symbol in self.names.path(table, reference, ir).into_iter().skip_while(|&it| it != new) {
                    self.users.entry(symbol).or_default().push(user);
                }
            });
        }
        Ok(())
    }

    /// Moves `symbol`, which is in no block, to the end of `table`, and gives the name that it has there: its own or,
    /// if that is taken, that with a suffix such as `_0`. The references within it stay as they are.
    ///
    /// # Errors
    /// If it has no name, is in a block or holds `table`, or that is not a table.
    pub fn insert(&mut self, table: Op, symbol: Op, ir: &mut Ir) -> Result<Name> {
        let body = table.blocks(ir).next().filter(|_| table.has::<SymbolTable>(ir));
        let body = body.ok_or_else(|| table.error(ir, "is not a symbol table, so it can't take a symbol"))?;
        let wanted =
            symbol.symbol_name(ir).ok_or_else(|| symbol.error(ir, "has no name to be inserted under"))?;
        let wanted = Name::new(ir, wanted);
        if symbol.block(ir).is_some() || symbol.contains(ir, table) {
            return Err(symbol.error(ir, "must be in no block, and not hold the table, to be inserted"));
        }
        let name = self.fresh_name(table, wanted, ir);
        set_name(symbol, name, ir)?;
        let terminator = body.last_op(ir).filter(|last| last.has::<Terminator>(ir));
        symbol.move_to(ir, terminator.map_or(InsertPoint::End(body), InsertPoint::Before));
        self.names.0.insert((table, name), symbol);
        self.add_uses(symbol, ir);
        Ok(name)
    }

    fn fresh_name(&mut self, table: Op, wanted: Name, ir: &Ir) -> Name {
        let mut name = wanted;
        while self.names.get(table, name, ir).is_some() {
            let suffix = self.suffixes.entry((table, wanted)).or_default();
            name = Name::new(ir, [wanted.text(ir).as_bytes(), format!("_{suffix}").as_bytes()].concat());
            *suffix += 1;
        }
        name
    }

    fn place_of(&self, symbol: Op, ir: &Ir) -> Result<(Op, Name)> {
        let place = symbol.parent(ir).zip(symbol.symbol_name(ir).map(|name| Name::new(ir, name)));
        let known = place.filter(|&(table, name)| self.names.get(table, name, ir) == Some(symbol));
        known.ok_or_else(|| symbol.error(ir, "is not among the symbols of this index"))
    }

    /// What must change for the references to `symbol` to call it `name`.
    fn redirect(&mut self, symbol: Op, name: Name, ir: &Ir) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for user in self.users(symbol, ir) {
            let Some(table) = self.table_around(user, ir) else { continue };
            let redirection = Redirection { table, symbol, name };
            self.redirect_user(user, redirection, &mut changes, ir).map_err(|error| user.blame(ir, error))?;
        }
        Ok(changes)
    }

    fn redirect_user(&mut self, user: Op, to: Redirection, changes: &mut Vec<Change>, ir: &Ir) -> Result {
        for (field, &old) in user.inherent_slots(ir).iter().enumerate() {
            let Some(old) = old else { continue };
            let Some(Nested::Attribute(new)) = self.redirected(old.into(), to, ir)? else { continue };
            if let Some(info) = user.info(ir) {
                info.admit(ir, field, Some(new))?;
            }
            changes.push(Change::Inherent(user, field, new));
        }
        for attr in user.discardable_attrs(ir) {
            if let Some(Nested::Attribute(new)) = self.redirected(attr.value.into(), to, ir)? {
                changes.push(Change::Discardable(user, attr.name, new));
            }
        }
        for value in defined_values(user, ir) {
            if let Some(Nested::Type(new)) = self.redirected(value.ty(ir).into(), to, ir)? {
                changes.push(Change::Type(value, new));
            }
        }
        Ok(())
    }

    /// What `whole` becomes, if it changes.
    fn redirected(&mut self, whole: Nested, to: Redirection, ir: &Ir) -> Result<Option<Nested>> {
        let SymbolIndex { names, references, .. } = self;
        let depth_in = |reference: &SymbolRefAttr| {
            names.path(to.table, reference, ir).iter().position(|&symbol| symbol == to.symbol)
        };
        let change = |old: &SymbolRefAttr| {
            let mut new = old.clone();
            match depth_in(old) {
                Some(0) => new.root = to.name,
                Some(depth) => new.nested[depth - 1] = to.name,
                None => {}
            }
            new
        };
        if !references.within(whole, ir).iter().any(|reference| depth_in(reference).is_some()) {
            return Ok(None);
        }
        let replacement =
            |part| if references.holds_any(part, ir) { changed_part(part, ir, change) } else { Some(part) };
        let new: Nested = match whole {
            Nested::Type(ty) => ty.replace(ir, replacement)?.into(),
            Nested::Attribute(attr) => attr.replace(ir, replacement)?.into(),
        };
        let is_done = references.within(new, ir).iter().all(|reference| depth_in(reference).is_none());
        ensure!(is_done, "refers to the symbol from a type or attribute that can't be rebuilt");
        Ok(Some(new))
    }
}

/// What `part` becomes, if it is a reference or unregistered.
fn changed_part(
    part: Nested,
    cx: &Context,
    change: impl Fn(&SymbolRefAttr) -> SymbolRefAttr,
) -> Option<Nested> {
    match part {
        Nested::Type(ty) => {
            let opaque = ty.get::<OpaqueType>(cx)?;
            let body = unregistered::replace(&opaque.body, cx, change);
            Type::new(cx, OpaqueType { body, ..opaque.clone() }).ok().map(Nested::from)
        }
        Nested::Attribute(attr) => {
            if let Some(reference) = attr.get::<SymbolRefAttr>(cx) {
                return Attribute::new(cx, change(reference)).ok().map(Nested::from);
            }
            let opaque = attr.get::<OpaqueAttr>(cx)?;
            let body = unregistered::replace(&opaque.body, cx, change);
            // An unchanged one is entered, for its type.
            let changed = (body != opaque.body).then(|| OpaqueAttr { body, ..opaque.clone() })?;
            Attribute::new(cx, changed).ok().map(Nested::from)
        }
    }
}

fn set_name(symbol: Op, name: Name, ir: &mut Ir) -> Result {
    let text = Attribute::string(ir, name.text(ir));
    symbol.set_attr_where_stored(ir, "sym_name", text)
}

fn apply(changes: Vec<Change>, ir: &mut Ir) -> Result {
    for change in changes {
        match change {
            Change::Inherent(op, field, attr) => op.store_inherent(ir, field, Some(attr)),
            Change::Discardable(op, name, attr) => op.set_attr(ir, name.text(ir).clone(), attr)?,
            Change::Type(value, ty) => value.set_type(ir, ty),
        }
    }
    Ok(())
}
