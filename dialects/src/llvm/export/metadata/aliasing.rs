//! What is attached to an access to memory.

use odessa::Text;
use odessa::prelude::*;

use super::{Node, string};
use crate::llvm::export::Exporter;
use crate::llvm::{
    AliasScopeAttr, AliasScopeDomainAttr, MmraTagAttr, TbaaRootAttr, TbaaTagAttr, TbaaTypeDescriptorAttr,
};

impl Exporter<'_> {
    /// Each kind of metadata about aliasing that `op` has, with its node.
    pub(in crate::llvm::export) fn aliasing(&mut self, op: Op) -> Vec<(&'static str, Node)> {
        let (fields, cx) = (self.fields(op), self.ir);
        let mut all = Vec::new();
        for (field, kind) in [("alias_scopes", "alias.scope"), ("noalias_scopes", "noalias")] {
            if !fields.list(field).is_empty() {
                all.push((kind, self.scopes(fields.list(field))));
            }
        }
        let groups: Vec<_> =
            fields.list("access_groups").iter().map(|&group| self.access_group(group)).collect();
        all.extend(self.one_or_list(&groups).map(|node| ("llvm.access.group", node)));
        // LLVM takes one tag. Without any, the access may alias anything, which is never wrong.
        if let [tag] = fields.list("tbaa") {
            all.extend(tag.get::<TbaaTagAttr>(cx).map(|tag| ("tbaa", self.tbaa_tag(tag))));
        }
        let tags = fields.attr("llvm.mmra").into_iter().chain(fields.list("llvm.mmra").iter().copied());
        let tags = tags.filter_map(|tag| tag.get::<MmraTagAttr>(cx));
        let tags: Vec<_> =
            tags.map(|tag| self.metadata.tuple([string(&tag.prefix), string(&tag.suffix)])).collect();
        all.extend(self.one_or_list(&tags).map(|node| ("mmra", node)));
        all
    }

    /// The node that lists the alias scopes.
    pub(in crate::llvm::export) fn scopes(&mut self, scopes: &[Attribute]) -> Node {
        let cx = self.ir;
        let mut nodes = Vec::new();
        for (attr, scope) in scopes.iter().filter_map(|&attr| Some((attr, attr.get::<AliasScopeAttr>(cx)?))) {
            let AliasScopeDomainAttr { id, description } = scope.domain.value(cx);
            let domain = self.node_for(*scope.domain, |this| this.identified(*id, None, description));
            nodes.push(
                self.node_for(attr, |this| this.identified(*scope.id, Some(domain), &scope.description)),
            );
        }
        self.metadata.tuple(nodes.iter().map(Node::to_string))
    }

    pub(super) fn access_group(&mut self, group: Attribute) -> Node {
        self.node_for(group, |this| this.metadata.distinct("!{}"))
    }

    /// A scope or a domain, which is known by a name or else by itself.
    fn identified(&mut self, id: Attribute, domain: Option<Node>, description: &Option<Text>) -> Node {
        let items = domain.iter().map(Node::to_string).chain(description.iter().map(string));
        match id.as_text(self.ir) {
            Some(name) => self.metadata.tuple([string(name)].into_iter().chain(items)),
            None => self.metadata.self_naming(items.collect()),
        }
    }

    fn one_or_list(&mut self, nodes: &[Node]) -> Option<Node> {
        match nodes {
            [] => None,
            [only] => Some(*only),
            _ => Some(self.metadata.tuple(nodes.iter().map(Node::to_string))),
        }
    }

    fn tbaa_tag(&mut self, tag: &TbaaTagAttr) -> Node {
        let mut items = vec![
            self.tbaa_type(*tag.base_type).to_string(),
            self.tbaa_type(*tag.access_type).to_string(),
            format!("i64 {}", tag.offset),
        ];
        items.extend(tag.constant.then(|| "i64 1".into()));
        self.metadata.tuple(items)
    }

    fn tbaa_type(&mut self, attr: Attribute) -> Node {
        let cx = self.ir;
        self.node_for(attr, |this| {
            let Some(ty) = attr.get::<TbaaTypeDescriptorAttr>(cx) else {
                return match attr.get::<TbaaRootAttr>(cx).and_then(|root| root.id.as_ref()) {
                    Some(id) => this.metadata.tuple([string(id)]),
                    None => this.metadata.self_naming(Vec::new()),
                };
            };
            let mut items = vec![string(&ty.id)];
            for member in ty.members.list.iter().map(|member| member.value(cx)) {
                items.push(this.tbaa_type(*member.type_desc).to_string());
                items.push(format!("i64 {}", member.offset));
            }
            this.metadata.tuple(items)
        })
    }
}
