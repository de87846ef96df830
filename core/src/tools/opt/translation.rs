//! The flags that choose a translation, and that set its options.

use crate::bail;
use crate::ir::Result;
use crate::translations::{Translation, TranslationDef};

/// What the command line says of translations.
#[derive(Default)]
pub(super) struct TranslationFlags {
    /// Each with the options that follow its `=`.
    chosen: Vec<(&'static TranslationDef, String)>,
    /// The options that are given as flags of their own, each with its value.
    options: Vec<(String, String)>,
}

impl TranslationFlags {
    /// The name of every translation, and of every option of one.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let options = TranslationDef::all().flat_map(|def| def.options).map(|option| option.name);
        TranslationDef::all().map(|def| def.name).chain(options)
    }

    /// Notes the flag, and says whether it is the name of a translation.
    pub fn take_translation(&mut self, name: &str, value: Option<&str>) -> bool {
        let def = TranslationDef::all().find(|def| def.name == name);
        self.chosen.extend(def.map(|def| (def, value.unwrap_or_default().to_owned())));
        def.is_some()
    }

    /// Notes the flag, and says whether it is an option of some translation. A list that is given again grows.
    pub fn take_option(&mut self, name: &str, value: Option<&str>) -> bool {
        let is_option = TranslationDef::all().any(|def| has_option(def, name));
        let value = value.unwrap_or_default();
        let is_list =
            TranslationDef::all().flat_map(|def| def.options).any(|it| it.name == name && it.is_list());
        match self.options.iter_mut().find(|(earlier, _)| is_list && earlier == name) {
            Some((_, items)) => *items += &format!(",{value}"),
            None if is_option => self.options.push((name.to_owned(), value.to_owned())),
            None => {}
        }
        is_option
    }

    pub fn has_translation(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// The translation that is asked for, if one is.
    pub fn instantiate(&self) -> Result<Option<Box<dyn Translation>>> {
        if let [(first, _), (second, _), ..] = &self.chosen[..] {
            bail!("'--{}' can't go with '--{}': there is one output", first.name, second.name);
        }
        let chosen = self.chosen.first();
        for (option, _) in &self.options {
            if !chosen.is_some_and(|(def, _)| has_option(def, option)) {
                let owners = TranslationDef::all().filter(|def| has_option(def, option));
                let owners: Vec<_> = owners.map(|def| format!("'--{}'", def.name)).collect();
                bail!("'--{option}' needs {}", owners.join(" or "));
            }
        }
        let Some((def, text)) = chosen else { return Ok(None) };
        let mut translation = def.instantiate(text)?;
        for (option, value) in &self.options {
            def.set_option(&mut *translation, option, value)?;
        }
        Ok(Some(translation))
    }
}

fn has_option(def: &TranslationDef, name: &str) -> bool {
    def.options.iter().any(|option| option.name == name)
}
