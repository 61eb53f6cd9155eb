% Nodes: which objects fit each node of the question.
%
% node(Node,Class)            the node's objects are of this class
% requires(Node,Test)         ... pass this test, class(Class) or property(Value)
% forbids(Node,Test)          ... do not pass it
% step(Node,Position,Step)    ... and survive each step, which looks at other objects; steps(Node,Total) counts them
% includes(Node,Member)       a super node's member, for the step included(Node)
% part_of(Part,Node)          Part is a claim or an option about the objects of Node
#defined node/2. #defined requires/2. #defined forbids/2. #defined step/3. #defined includes/2. #defined part_of/2.
#defined undecided/2.

candidate(Node,Object) :-
    node(Node,Class), class(Object,Class),
    passes(Object,Test) : requires(Node,Test);
    not passes(Object,Test) : forbids(Node,Test);
    not undecided(Object,Test) : forbids(Node,Test).

% Keeping to the objects that survived so far makes a tree of nodes polynomial.
survives(Reading,Node,0,Object) :- read_as(Node,Reading), candidate(Node,Object).
survives(Reading,Node,Position+1,Object) :-
    meets(Reading,Step,Object), step(Node,Position,Step), survives(Reading,Node,Position,Object).
fits(Reading,Node,Object) :- survives(Reading,Node,Total,Object), steps(Node,Total).

% some(Test,Child): the object is related to an object of the child node.
meets(Reading,some(Test,Child),Object) :-
    binds(Reading,Child,Other), link(_,Test,Child), pair(Object,Test,Other).
meets(Reading,included(Node),Object) :- binds(Reading,Member,Object), includes(Node,Member).

% Relations are derived only for the pairs that a link could join.
link(Node,Test,Child) :- step(Node,_,some(Test,Child)).
eligible(Node,Object) :- candidate(Node,Object).
tried(Object,Test,Other) :- link(Node,Test,Child), eligible(Node,Object), eligible(Child,Other).
wanted(Object,Relation,Other) :- tried(Object,is(Relation),Other).
wanted(Other,Relation,Object) :- tried(Object,has(Relation),Other).

% pair(Object,Test,Other): is(Relation) has Object as the subject, has(Relation) has Other.
pair(Object,is(Relation),Other) :- tried(Object,is(Relation),Other), relation(Object,Relation,Other).
pair(Object,has(Relation),Other) :- tried(Object,has(Relation),Other), relation(Other,Relation,Object).
