% Doubt: a missing fact means "no" only where a source covers it. This file follows each gap up to the answer.
%
% type_of(Value,Type)      a property is decided on the objects for which one of its types is known
% decided(Test)            the test is decided on every object
% partial(Class)           the source knows only some kinds of this class, so the object `unseen` may be one
% sketchy(Relation)        the source records only some kinds of this relation
% denies(Object,Test)      the source says that the object does not pass
% unrelated(Subject,Relation,Object)   the source does not say whether the relation holds
% undecided(Object,Test)   the source does not say whether the object passes
% open(Reading,Node,Object)   it is not known whether the object fits the node
#defined type_of/2. #defined decided/1. #defined partial/1. #defined exhaustive/1. #defined selector/2.
#defined sketchy/1. #defined denies/2. #defined unrelated/3. #defined flanked/3. #defined move/3. #defined likened/3. #defined whole_scene/1.

reads_pairs.

subject(Node,Object) :- node(Node,Class), class(Object,Class).
subject(Node,Object) :- node(Node,Class), undecided(Object,class(Class)).
tests(Node,Test) :- requires(Node,_,Test).
tests(Node,Test) :- forbids(Node,Test).
tests(Node,class(Class)) :- node(Node,Class).

undecided(Object,property(Value)) :-
    tests(Node,property(Value)), subject(Node,Object), not decided(property(Value)), not passes(Object,property(Value)),
    not denies(Object,property(Value)), not known(Object,Type) : type_of(Value,Type).
undecided(scene,class(Class)) :- whole_scene(Node), tests(Node,class(Class)).

ruled_out(Node,Object) :-
    subject(Node,Object), requires(Node,_,Test), not passes(Object,Test), not undecided(Object,Test).
ruled_out(Node,Object) :- subject(Node,Object), forbids(Node,Test), passes(Object,Test), not undecided(Object,Test).
doubtful(Node,Object) :- subject(Node,Object), not ruled_out(Node,Object), tests(Node,Test), undecided(Object,Test).
eligible(Node,Object) :- doubtful(Node,Object).

% A detector that knows ten animals cannot tell that there is no other, though it would have seen a dog.
demands(Node,Class) :- node(Node,Class).
demands(Node,Class) :- requires(Node,_,class(Class)).
sighted(Node) :- demands(Node,Class), Class != "object", not partial(Class).
doubtful(Node,unseen) :- demands(Node,Class), partial(Class), not sighted(Node).
doubtful(Node,unseen) :- includes(Node,Member), doubtful(Member,unseen), not sighted(Node).

unrelated(Subject,Relation,Object) :-
    sketchy(Relation), wanted(Node,Relation,Child), eligible(Node,Subject), eligible(Child,Object),
    not relation(Subject,Relation,Object), Subject != Object.

% unclear(Object,Test,Other): it is not known whether the pair passes.
unclear(unseen,Test,Other) :- tried(Node,Test,Child), eligible(Node,unseen), eligible(Child,Other).
unclear(Object,Test,unseen) :- tried(Node,Test,Child), eligible(Child,unseen), eligible(Node,Object).
unclear(Object,is(Relation),Other) :- unrelated(Object,Relation,Other), tried(_,is(Relation),_).
unclear(Object,has(Relation),Other) :- unrelated(Other,Relation,Object), tried(_,has(Relation),_).
compares_type(Test,Type) :- tried(_,Test,_), Test = (same(Type);different(Type)).
lacks(Object,Test) :- compares_type(Test,Type), tried(Node,Test,Child), eligible((Node;Child),Object), not carries(Object,Type,_).
lacks(Object,identical) :- tried(Node,identical,_), eligible(Node,Object), not known(Object,_).
lacks(Object,identical) :-
    tried(Node,identical,Child), eligible(Node,Object), name(Object,Name), name(Other,Name), eligible(Child,Other),
    known(Other,Type), not known(Object,Type).
unclear(Object,Test,Other) :-
    lacks((Object;Other),Test), tried(Node,Test,Child), eligible(Node,Object), eligible(Child,Other), Object != Other.
unclear(Object,Wrapped,Other) :- tried(_,Wrapped,_), Wrapped = (non(Test);or_itself(Test)), unclear(Object,Test,Other).
joint(First;Second) :- tried(_,both(First,Second),_).
conceivable(Object,Test,Other) :- joint(Test), unclear(Object,Test,Other).
conceivable(Object,Test,Other) :- joint(Test), pair(Object,Test,Other).
unclear(Object,both(First,Second),Other) :-
    tried(_,both(First,Second),_), unclear(Object,(First;Second),Other),
    conceivable(Object,First,Other), conceivable(Object,Second,Other).

% A chosen referent is taken as sure here; its own doubts are weighed below.
maybe(Reading,Node,Object) :- open(Reading,Node,Object), not referent(Node,_,_).
sure(Reading,Node,Object) :- binds(Reading,Node,Object), not maybe(Reading,Node,Object).
possible(Reading,Node,Object) :- binds(Reading,Node,Object).
possible(Reading,Node,Object) :- maybe(Reading,Node,Object).

% unsettled(Reading,Step,Object): one sure witness settles a step.
witnessed(Reading,some(Test,Child),Object) :-
    hinted(Reading,some(Test,Child),Object), pair(Object,Test,Other), sure(Reading,Child,Other), not unclear(Object,Test,Other).
witnessed(Reading,included(Node),Object) :- includes(Node,Member), sure(Reading,Member,Object).
hinted(Reading,some(Test,Child),Object) :- possible(Reading,Child,Other), link(_,Test,Child), unclear(Object,Test,Other).
hinted(Reading,some(Test,Child),Object) :- maybe(Reading,Child,Other), link(_,Test,Child), pair(Object,Test,Other).
hinted(Reading,included(Node),Object) :- includes(Node,Member), maybe(Reading,Member,Object).
unsettled(Reading,Step,Object) :- hinted(Reading,Step,Object), not witnessed(Reading,Step,Object).
unsettled(Reading,between(First,Second),Object) :-
    flanked(Node,First,Second), maybe(Reading,(First;Second),_), eligible(Node,Object).
unsettled(Reading,between(First,Second),unseen) :- flanked(Node,First,Second), read_as(Node,Reading).
unsettled(Reading,cycle(Entry),Object) :- move(Entry,_,bind(Node)), maybe(Reading,Node,_), eligible(Entry,Object).
unsettled(Reading,cycle(Entry),Object) :-
    move(Entry,_,check(Node,Test,Neighbour)), unclear(First,Test,Second), eligible(Node,First), eligible(Neighbour,Second),
    read_as(Entry,Reading), eligible(Entry,Object).

% wavers(Reading,Node,Position,Object): the counterpart of survives/4.
wavers(Reading,Node,0,Object) :- read_as(Node,Reading), doubtful(Node,Object).
running(Reading,Node,Position,Object) :- wavers(Reading,Node,Position,Object).
running(Reading,Node,Position,Object) :- survives(Reading,Node,Position,Object).
wavers(Reading,Node,Position+1,Object) :-
    wavers(Reading,Node,Position,Object), step(Node,Position,Step), meets(Reading,Step,Object).
wavers(Reading,Node,Position+1,Object) :-
    wavers(Reading,Node,Position,Object), step(Node,Position,non(Step)), not meets(Reading,Step,Object).
wavers(Reading,Node,Position+1,Object) :-
    unsettled(Reading,Step,Object), step(Node,Position,(Step;non(Step))), running(Reading,Node,Position,Object).
% A selector compares the objects in the running, so one gap among them unsettles them all.
shaken(Reading,Node,Position) :- selector(Node,Position), wavers(Reading,Node,Position,_).
shaken(Reading,Node,Position) :-
    likened(Node,Position,Test), unclear(Object,Test,Other),
    running(Reading,Node,Position,Object), running(Reading,Node,Position,Other).
shaken(Reading,Node,Position) :-
    step(Node,Position,outlier), running(Reading,Node,Position,Object), running(Reading,Node,Position,Other),
    known(Other,Type), not known(Object,Type).
wavers(Reading,Node,Position+1,Object) :- shaken(Reading,Node,Position), running(Reading,Node,Position,Object).
open(Reading,Node,Object) :- wavers(Reading,Node,Position,Object), not step(Node,Position,_).

% shaky(Reading,Formula): its truth could go either way.
shaky(Reading,exists(Node)) :- weighs(Reading,exists(Node)), maybe(Reading,Node,_), not sure(Reading,Node,_).
proven(Reading,overlap(Node,Claim)) :-
    weighs(Reading,overlap(Node,Claim)), sure(Reading,Node,Object), sure(Reading,Claim,Object).
shaky(Reading,overlap(Node,Claim)) :-
    weighs(Reading,overlap(Node,Claim)), possible(Reading,Node,Object), possible(Reading,Claim,Object),
    not proven(Reading,overlap(Node,Claim)).
shaky(Reading,all_identical(Node)) :- weighs(Reading,all_identical(Node)), maybe(Reading,Node,_).
shaky(Reading,all_identical(Node)) :-
    weighs(Reading,all_identical(Node)), binds(Reading,Node,Object), binds(Reading,Node,Other), unclear(Object,identical,Other).
surely(Reading,Formula,true) :- true(Reading,Formula), not shaky(Reading,Formula).
surely(Reading,Formula,false) :- weighs(Reading,Formula), not true(Reading,Formula), not shaky(Reading,Formula).
joins(both(First,Second),First,Second,false) :- formula(_,both(First,Second)).
joins(either(First,Second),First,Second,true) :- formula(_,either(First,Second)).
shaky(Reading,Formula) :-
    joins(Formula,First,Second,Decisive), shaky(Reading,(First;Second)),
    not surely(Reading,First,Decisive), not surely(Reading,Second,Decisive).
shaky(Reading,Formula) :-
    weighs(Reading,Formula), maybe(Reading,(First;Second),_),
    Formula = (same_number(First,Second);lower_number(First,Second);higher_number(First,Second)).

problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), query(Reading,whether(Formula)), shaky(Reading,Formula).
problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), not query(Reading,whether(_)), counted(Node), maybe(Reading,Node,_).

% "The red car" presumes one, so a car that is known to be red is preferred to any whose colour is not recorded.
problem(Question,unknown_concept,undecided) :-
    complete(Question,Reading), referent(Node,Question,_), binds(Reading,Node,Object), open(_,Node,Object).
problem(Question,unknown_concept,undecided) :-
    referent(Node,Question,_), open(_,Node,_), not fits(_,Node,_), not refuted(Question).
problem(Question,unknown_concept,undecided) :- exhaustive(Node), referent(Node,Question,_), open(_,Node,_).
problem(Question,unknown_concept,undecided) :-
    presumed(Node), stage(Node,Question,_), open(_,Node,_), not fits(_,Node,_), not refuted(Question).

% gap(Question,Concept,Object) names what is missing, for the explanation.
gap(Question,Test,Object) :-
    stage(Node,Question,_), wavers(_,Node,0,Object), tests(Node,Test), undecided(Object,Test), open(_,Node,Object).
gap(Question,class(Class),unseen) :- stage(Node,Question,_), open(_,Node,unseen), demands(Node,Class), partial(Class).
involved(Question,Object) :- stage(Node,Question,_), link(Node,_,Child), eligible((Node;Child),Object), object(Object).
gap(Question,type(Type),Object) :- mentions(Question,type(Type)), involved(Question,Object), not carries(Object,Type,_).
gap(Question,relation(Relation),Object) :-
    stage(Node,Question,_), wanted(First,Relation,Second), Node = (First;Second),
    eligible(First,Object), object(Object), unrelated(Object,Relation,Other), eligible(Second,Other).
#show gap/3.
