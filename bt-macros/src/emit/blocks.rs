//! The blocks of a function as Rust.
//!
//! A block with only one way in is written in place of that jump. Any other has a label: `break` out
//! of a labeled block is a jump forward, so that opens before the first jump and closes where it lands.

use super::prelude::*;

/// The time that rustc takes to check a `match` with guards grows much faster than its arms.
const MOST_GUARDED_ARMS: usize = 256;

pub fn write(function: &Function, access: &Access<'_>) -> Code {
    let mut labeled = function.reachable();
    let ways_in = function.ways_in();
    let mut sizes = vec![0; function.blocks.len()];
    for &label in labeled[1..].iter().rev() {
        let block = &function[label];
        let is_bare_return = block.statements.is_empty() && matches!(block.end, End::Return(_));
        if is_bare_return || ways_in[label.0] == 1 && !block.is_loop {
            sizes[label.0] = (block.end.targets().iter()).fold(1, |size, it| size + sizes[it.0]);
        }
    }
    labeled.retain(|label| sizes[label.0] == 0);
    let body = Body {
        function,
        access,
        sizes,
        pieces: Vec::new(),
        at: 0,
        first_jumps: HashMap::new(),
        jumps_left: ways_in,
        loops: Vec::new(),
    };
    body.write(&labeled)
}

struct Body<'a> {
    function: &'a Function,
    access: &'a Access<'a>,
    /// For a block that is written in place, how many blocks that comes to. Zero for any other.
    sizes: Vec<usize>,
    /// The code so far, each piece with the position of its first labeled block.
    pieces: Vec<(usize, Code)>,
    /// The position of the labeled block that is being written.
    at: usize,
    /// For each label that is jumped to and not yet reached, where the first jump is.
    first_jumps: HashMap<Label, usize>,
    /// For each labeled block, the jumps to it that are yet to be written.
    jumps_left: Vec<usize>,
    /// The heads of the loops that have begun and not ended, with their positions.
    loops: Vec<(Label, usize)>,
}

impl Body<'_> {
    fn write(mut self, labeled: &[Label]) -> Code {
        for (at, &label) in labeled.iter().enumerate() {
            if let Some(first) = self.first_jumps.remove(&label) {
                self.enclose(first, label, &quote!());
            }
            self.at = at;
            if self.jumps_left[label.0] > 0 {
                self.loops.push((label, at));
            }
            // Within a loop the code may be about to end, and would then go round again.
            let next = labeled.get(at + 1).filter(|_| self.loops.is_empty());
            let code = self.block(label, next.copied());
            self.pieces.push((at, code));
            while let Some(&(head, start)) = self.loops.last() {
                if self.jumps_left[head.0] > 0 {
                    break;
                }
                self.loops.pop();
                self.enclose(start, head, &quote!(loop));
            }
        }
        self.pieces.into_iter().map(|(_, code)| code).collect()
    }

    /// Makes a labeled block or loop of the piece with this position and all after it.
    fn enclose(&mut self, first: usize, label: Label, keyword: &Code) {
        let after = self.pieces.partition_point(|(start, _)| *start <= first);
        let inside = self.pieces.split_off(after.saturating_sub(1));
        let start = inside.first().map_or(first, |(start, _)| *start);
        let code: Code = inside.into_iter().map(|(_, code)| code).collect();
        let name = self.name(label);
        self.pieces.push((start, quote!(#name: #keyword { #code })));
    }

    fn name(&self, label: Label) -> syn::Lifetime {
        let name = format!("'{}_{}", self.function[label].name, label.0);
        syn::Lifetime::new(&name, Span::call_site())
    }

    /// A block, and those that are written in place of its jumps. `next` is the one that follows.
    fn block(&mut self, mut label: Label, next: Option<Label>) -> Code {
        let mut code = Vec::new();
        let mut statements = Vec::<&Statement>::new();
        loop {
            let block = &self.function[label];
            code.extend(block.is_cold.then(|| quote!(__cold();)));
            statements.extend(&block.statements);
            // The largest way on follows the test, and the others go inside, so that code stays shallow.
            let targets = block.end.targets();
            let rank = |&it: &usize| (self.sizes[targets[it].0], Some(targets[it]) == next);
            let onward = (0..targets.len()).max_by_key(rank);
            if !matches!(block.end, End::Jump(_)) {
                code.push(value::statements(self.access, statements.drain(..)));
                code.push(self.test(&block.end, onward));
            }
            match onward.map(|index| targets[index]) {
                Some(target) if self.sizes[target.0] > 0 => label = target,
                onward => {
                    code.push(value::statements(self.access, statements));
                    code.extend(onward.map(|target| self.jump(target, next)));
                    return code.into_iter().collect();
                }
            }
        }
    }

    fn jump(&mut self, target: Label, next: Option<Label>) -> Code {
        if self.sizes[target.0] > 0 {
            return self.block(target, None);
        }
        self.jumps_left[target.0] -= 1;
        match self.name(target) {
            name if self.loops.iter().any(|it| it.0 == target) => quote!(continue #name;),
            _ if next == Some(target) => Code::new(),
            name => {
                self.first_jumps.entry(target).or_insert(self.at);
                quote!(break #name;)
            }
        }
    }

    /// A statement that jumps to any of the targets but the one at `onward`, for which it goes on.
    fn test(&mut self, end: &End, onward: Option<usize>) -> Code {
        let access = self.access;
        let print = |it: &Value| value::print(access, it);
        let targets = end.targets().into_iter().enumerate();
        let jumps = targets.map(|(index, it)| (Some(index) != onward).then(|| self.jump(it, None)));
        let mut jumps: Vec<_> = jumps.collect();
        let otherwise = jumps.pop().flatten();
        let value = end.value().map(|it| match end {
            End::Branch(..) if onward == Some(0) => print(&!it.clone()),
            _ => print(it),
        });
        match end {
            End::Jump(_) => Code::new(),
            End::Return(_) => quote!(return #value;),
            End::Branch(..) => quote!(if #value { #(#jumps)* #otherwise }),
            End::Switch(_, arms, _) => {
                let constants = arms.iter().map(|arm| print(&arm.0));
                quote!(match #value { #(#constants => { #jumps })* _ => { #otherwise } })
            }
            End::Dispatch(id, phase, arms, _) => {
                let thread = &access[*id];
                let cold = [Purpose::IdleFor, Purpose::Notify, Purpose::Part];
                let is_cold = cold.contains(&self.function.purpose);
                let has_guards = !is_cold && arms.len() <= MOST_GUARDED_ARMS;
                let patterns = arms.iter().map(|(states, _)| {
                    let pattern = states::pattern(access, *id, states, *phase);
                    // A state that cannot occur gets an arm that the optimizer removes.
                    let guard = thread.states[states.start].can_occur.iter();
                    let guard = guard.filter(|_| states.len() == 1 && has_guards).map(print);
                    quote!(#pattern #(if #guard)*)
                });
                let tag = access.place(thread.tag);
                let code = quote!(match #tag { #(#patterns => { #jumps })* _ => { #otherwise } });
                let code = access.with_slots(&[thread.tag], code);
                quote!(#code;)
            }
        }
    }
}
