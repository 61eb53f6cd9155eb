% Doubt: a missing fact means "no" only where a source covers it. This file follows each gap up to the answer.
%
% Provides fact: patchy, partial, sketchy, doubt
%
% The other files take a missing fact as false. For each predicate of theirs, such as fits/3, this file has
% maybe_fits/3: it is not known whether that holds. "Surely" is true and not in doubt;
% "possibly" is true or in doubt.
%
% The gaps:
% patchy(Concept)          the source has this property or type for only some objects
% partial(Class)           the source knows only some kinds of this class, so the object `unseen` may be one
% sketchy(Relation)        the source records only some kinds of this relation
% undecided(Object,Test)   the source does not say whether the object passes
% unrelated(Subject,Relation,Object)   the source does not say whether the relation holds
%
% What closes a gap:
% type_of(Value,Type)      a property is decided on the objects for which one of its types is known
% decided(Test)            the test is decided on every object
% denies(Object,Test)      the source says that the object does not pass
%
% exhaustive(Node)         the question is about all of this referent's objects, so none may be in doubt
#defined patchy/1. #defined partial/1. #defined sketchy/1. #defined unrelated/3.
#defined type_of/2. #defined decided/1. #defined denies/2.
#defined exhaustive/1. #defined selector/2. #defined flanked/3. #defined move/3. #defined likened/3.
#defined whole_scene/1. #defined connective/4. #defined surely_selected/4.

% reads_pairs: some file reads pair/3, so no link may go without it.
reads_pairs.

%%% Objects: which of them may be candidates for a node.

% possibly_of_class(Node,Object): the object is of the node's class, or that is not known.
possibly_of_class(Node,Object) :- node(Node,Class), class(Object,Class).
possibly_of_class(Node,Object) :- node(Node,Class), undecided(Object,class(Class)).
% tests(Node,Test): the node requires or forbids this test.
tests(Node,Test) :- requires(Node,_,Test).
tests(Node,Test) :- forbids(Node,Test).
tests(Node,class(Class)) :- node(Node,Class).
tests(Node,property(Place)) :- step(Node,_,placed(Place)).

undecided(Object,property(Value)) :-
    patchy(property(Value)), tests(Node,property(Value)), possibly_of_class(Node,Object),
    not decided(property(Value)), not passes(Object,property(Value)),
    not denies(Object,property(Value)), not known(Object,Type) : type_of(Value,Type).
undecided(scene,class(Class)) :- whole_scene(Node), tests(Node,class(Class)).

% ruled_out(Node,Object): the object surely fails a test of the node.
ruled_out(Node,Object) :-
    possibly_of_class(Node,Object), requires(Node,_,Test), not passes(Object,Test), not undecided(Object,Test).
ruled_out(Node,Object) :-
    possibly_of_class(Node,Object), forbids(Node,Test), passes(Object,Test), not undecided(Object,Test).
% maybe_candidate(Node,Object): it is not known whether the object passes the node's tests.
maybe_candidate(Node,Object) :-
    possibly_of_class(Node,Object), not ruled_out(Node,Object), tests(Node,Test), undecided(Object,Test).
eligible(Node,Object) :- maybe_candidate(Node,Object).

% A detector that knows ten animals cannot tell that there is no other, though it would have seen a dog.
demands(Node,Class) :- node(Node,Class).
demands(Node,Class) :- requires(Node,_,class(Class)).
% demands_covered_class(Node): the node's objects are of a class that the source lists in full.
demands_covered_class(Node) :- demands(Node,Class), Class != "object", not partial(Class).
maybe_candidate(Node,unseen) :- demands(Node,Class), partial(Class), not demands_covered_class(Node).
maybe_candidate(Node,unseen) :- includes(Node,Member), maybe_candidate(Member,unseen), not demands_covered_class(Node).

%%% Pairs: which of them may pass a test.

unrelated(Subject,Relation,Object) :-
    sketchy(Relation), wanted(Node,Relation,Child), eligible(Node,Subject), eligible(Child,Object),
    not relation(Subject,Relation,Object), Subject != Object.

% Nothing is known of how an unseen object stands to others.
maybe_pair(unseen,Test,Other) :- tried(Node,Test,Child), eligible(Node,unseen), eligible(Child,Other).
maybe_pair(Object,Test,unseen) :- tried(Node,Test,Child), eligible(Child,unseen), eligible(Node,Object).
maybe_pair(Object,is(Relation),Other) :- unrelated(Object,Relation,Other), tried(_,is(Relation),_).
maybe_pair(Object,has(Relation),Other) :- unrelated(Other,Relation,Object), tried(_,has(Relation),_).

% compares_type(Test,Type): the test compares the values of this type.
compares_type(Test,Type) :- tried(_,Test,_), Test = (same(Type);different(Type)).
% lacks(Object,Test): the object has no value that the comparison could go by.
lacks(Object,Test) :-
    patchy(type(Type)), compares_type(Test,Type), tried(Node,Test,Child), eligible((Node;Child),Object),
    not carries(Object,Type,_).
lacks(Object,identical) :- tried(Node,identical,_), eligible(Node,Object), not known(Object,_).
lacks(Object,identical) :-
    tried(Node,identical,Child), eligible(Node,Object), name(Object,Name), name(Other,Name), eligible(Child,Other),
    known(Other,Type), not known(Object,Type).
maybe_pair(Object,Test,Other) :-
    lacks((Object;Other),Test), tried(Node,Test,Child), eligible(Node,Object), eligible(Child,Other), Object != Other.

% A test that is made of others is in doubt if one of them is, and none is sure to fail.
maybe_pair(Object,Wrapped,Other) :-
    tried(_,Wrapped,_), Wrapped = (non(Test);or_itself(Test)), maybe_pair(Object,Test,Other).
% conjunct(Test): the test is one of two that must both hold.
conjunct(First;Second) :- tried(_,both(First,Second),_).
% possible_pair(Object,Test,Other): the two pass the test, or that is not known.
possible_pair(Object,Test,Other) :- conjunct(Test), maybe_pair(Object,Test,Other).
possible_pair(Object,Test,Other) :- conjunct(Test), pair(Object,Test,Other).
maybe_pair(Object,both(First,Second),Other) :-
    tried(_,both(First,Second),_), maybe_pair(Object,(First;Second),Other),
    possible_pair(Object,First,Other), possible_pair(Object,Second,Other).

%%% Nodes: which objects may survive each step.

% A chosen referent is taken as sure here; its own doubts are weighed below.
maybe_binds(Reading,Node,Object) :- maybe_fits(Reading,Node,Object), not referent(Node,_,_).
% surely_binds(Reading,Node,Object): the node binds the object beyond doubt.
surely_binds(Reading,Node,Object) :- binds(Reading,Node,Object), not maybe_binds(Reading,Node,Object).
% possibly_binds(Reading,Node,Object): the node binds the object, or that is not known.
possibly_binds(Reading,Node,Object) :- binds(Reading,Node,Object).
possibly_binds(Reading,Node,Object) :- maybe_binds(Reading,Node,Object).

% One sure witness settles a step, whatever gaps there are beside it.
surely_meets(Reading,some(Test,Child),Object) :-
    meets_through_gap(Reading,some(Test,Child),Object), pair(Object,Test,Other), surely_binds(Reading,Child,Other),
    not maybe_pair(Object,Test,Other).
surely_meets(Reading,included(Node),Object) :- includes(Node,Member), surely_binds(Reading,Member,Object).
% meets_through_gap(Reading,Step,Object): a witness for the step is in doubt.
meets_through_gap(Reading,some(Test,Child),Object) :-
    possibly_binds(Reading,Child,Other), link(_,Test,Child), maybe_pair(Object,Test,Other).
meets_through_gap(Reading,some(Test,Child),Object) :-
    maybe_binds(Reading,Child,Other), link(_,Test,Child), pair(Object,Test,Other).
meets_through_gap(Reading,included(Node),Object) :- includes(Node,Member), maybe_binds(Reading,Member,Object).
% maybe_meets(Reading,Step,Object): it is not known whether the object meets the step.
maybe_meets(Reading,Step,Object) :- meets_through_gap(Reading,Step,Object), not surely_meets(Reading,Step,Object).
maybe_meets(Reading,between(First,Second),Object) :-
    flanked(Node,First,Second), maybe_binds(Reading,(First;Second),_), eligible(Node,Object).
maybe_meets(Reading,between(First,Second),unseen) :- flanked(Node,First,Second), read_as(Node,Reading).
maybe_meets(Reading,cycle(Entry),Object) :-
    move(Entry,_,bind(Node)), maybe_binds(Reading,Node,_), eligible(Entry,Object).
maybe_meets(Reading,cycle(Entry),Object) :-
    move(Entry,_,check(Node,Test,Neighbour)), maybe_pair(First,Test,Second), eligible(Node,First),
    eligible(Neighbour,Second),
    read_as(Entry,Reading), eligible(Entry,Object).

% An object stays in doubt through the steps that it meets, and comes into doubt at a step that it may meet.
maybe_survives(Reading,Node,0,Object) :- read_as(Node,Reading), maybe_candidate(Node,Object).
% possibly_survives(Reading,Node,Position,Object): the object survives the steps before Position, or that is not known.
possibly_survives(Reading,Node,Position,Object) :- maybe_survives(Reading,Node,Position,Object).
possibly_survives(Reading,Node,Position,Object) :- survives(Reading,Node,Position,Object).
maybe_survives(Reading,Node,Position+1,Object) :-
    maybe_survives(Reading,Node,Position,Object), step(Node,Position,Step), meets(Reading,Step,Object).
maybe_survives(Reading,Node,Position+1,Object) :-
    maybe_survives(Reading,Node,Position,Object), step(Node,Position,non(Step)), not meets(Reading,Step,Object).
maybe_survives(Reading,Node,Position+1,Object) :-
    maybe_meets(Reading,Step,Object), step(Node,Position,(Step;non(Step))),
    possibly_survives(Reading,Node,Position,Object).
% A selector compares the objects in the running, so one gap among them unsettles them all.
maybe_selects(Reading,Node,Position) :- selector(Node,Position), maybe_survives(Reading,Node,Position,_).
maybe_selects(Reading,Node,Position) :-
    likened(Node,Position,Test), maybe_pair(Object,Test,Other),
    possibly_survives(Reading,Node,Position,Object), possibly_survives(Reading,Node,Position,Other).
maybe_selects(Reading,Node,Position) :-
    step(Node,Position,outlier), possibly_survives(Reading,Node,Position,Object),
    possibly_survives(Reading,Node,Position,Other),
    known(Other,Type), not known(Object,Type).
maybe_survives(Reading,Node,Position+1,Object) :-
    maybe_selects(Reading,Node,Position), possibly_survives(Reading,Node,Position,Object),
    not surely_selected(Reading,Node,Position,Object).
% maybe_fits(Reading,Node,Object): it is not known whether the object fits the node.
maybe_fits(Reading,Node,Object) :- maybe_survives(Reading,Node,Position,Object), not step(Node,Position,_).

%%% Formulas: which of them could go either way.

% maybe_true(Reading,Formula): the formula could go either way.
maybe_true(Reading,exists(Node)) :-
    weighs(Reading,exists(Node)), maybe_binds(Reading,Node,_), not surely_binds(Reading,Node,_).
% surely_overlaps(Reading,Formula): some object surely fits both the subject and the claim.
surely_overlaps(Reading,overlap(Node,Claim)) :-
    weighs(Reading,overlap(Node,Claim)), surely_binds(Reading,Node,Object), surely_binds(Reading,Claim,Object).
maybe_true(Reading,overlap(Node,Claim)) :-
    weighs(Reading,overlap(Node,Claim)), possibly_binds(Reading,Node,Object), possibly_binds(Reading,Claim,Object),
    not surely_overlaps(Reading,overlap(Node,Claim)).
maybe_true(Reading,all_identical(Node)) :- weighs(Reading,all_identical(Node)), maybe_binds(Reading,Node,_).
maybe_true(Reading,all_identical(Node)) :-
    weighs(Reading,all_identical(Node)), binds(Reading,Node,Object), binds(Reading,Node,Other),
    maybe_pair(Object,identical,Other).
% surely(Reading,Formula,Truth): the formula is true, or false, beyond doubt.
surely(Reading,Formula,true) :- true(Reading,Formula), not maybe_true(Reading,Formula).
surely(Reading,Formula,false) :- weighs(Reading,Formula), not true(Reading,Formula), not maybe_true(Reading,Formula).

maybe_true(Reading,untrue(Formula)) :- weighs(Reading,untrue(Formula)), maybe_true(Reading,Formula).

% One part that surely has the decisive value settles the whole.
maybe_true(Reading,Formula) :-
    connective(Formula,First,Second,Decisive), maybe_true(Reading,(First;Second)),
    not surely(Reading,First,Decisive), not surely(Reading,Second,Decisive).
maybe_true(Reading,Formula) :-
    weighs(Reading,Formula), maybe_binds(Reading,(First;Second),_),
    Formula = (same_number(First,Second);lower_number(First,Second);higher_number(First,Second)).

%%% Answers: one that a gap could change is withheld.

problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), query(Reading,whether(Formula)), maybe_true(Reading,Formula).
problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), not query(Reading,whether(_)), counted(Node), maybe_binds(Reading,Node,_).

% "The red car" presumes one, so a car that is known to be red is preferred to any whose colour is not recorded.
problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), referent(Node,Question,_), binds(Reading,Node,Object), maybe_fits(_,Node,Object).
problem(Question,unknown_concept,undecided) :-
    referent(Node,Question,_), maybe_fits(_,Node,_), not fits(_,Node,_), not refuted(Question).
problem(Question,unknown_concept,undecided) :- exhaustive(Node), referent(Node,Question,_), maybe_fits(_,Node,_).
problem(Question,unknown_concept,undecided) :-
    presumed(Node), stage(Node,Question,_), maybe_fits(_,Node,_), not fits(_,Node,_), not refuted(Question).

% gap(Question,Concept,Object): what is missing, for the explanation.
gap(Question,Test,Object) :-
    stage(Node,Question,_), maybe_survives(_,Node,0,Object), tests(Node,Test), undecided(Object,Test),
    maybe_fits(_,Node,Object).
gap(Question,class(Class),unseen) :-
    stage(Node,Question,_), maybe_fits(_,Node,unseen), demands(Node,Class), partial(Class).
% involved(Question,Object): the object stands at one end of a link of the question.
involved(Question,Object) :- stage(Node,Question,_), link(Node,_,Child), eligible((Node;Child),Object), object(Object).
gap(Question,type(Type),Object) :- mentions(Question,type(Type)), involved(Question,Object), not carries(Object,Type,_).
gap(Question,relation(Relation),Object) :-
    stage(Node,Question,_), wanted(First,Relation,Second), Node = (First;Second),
    eligible(First,Object), object(Object), unrelated(Object,Relation,Other), eligible(Second,Other).
#show gap/3.
