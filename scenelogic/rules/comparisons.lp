% Comparisons between two objects: "the same color as", "other than", and several tests on one pair.

% "The same color as the cube" looks for other objects.
pair(Object,same(Type),Other) :-
    tried(Object,same(Type),Other), Object != Other, carries(Object,Type,Value), carries(Other,Type,Value).
pair(Object,different(Type),Other) :-
    tried(Object,different(Type),Other), carries(Object,Type,_), carries(Other,Type,_),
    not carries(Other,Type,Value) : carries(Object,Type,Value).

% In "is the large cube the same color as the metal cube?", the two may be one.
tried(Object,Test,Other) :- tried(Object,or_itself(Test),Other).
pair(Object,or_itself(Test),Other) :- tried(Object,or_itself(Test),Other), pair(Object,Test,Other).
pair(Object,or_itself(Test),Object) :- tried(Object,or_itself(Test),Object).

pair(Object,same_object,Object) :- tried(Object,same_object,Object).
pair(Object,different_object,Other) :- tried(Object,different_object,Other), Object != Other.

tried(Object,(First;Second),Other) :- tried(Object,both(First,Second),Other).
pair(Object,both(First,Second),Other) :-
    tried(Object,both(First,Second),Other), pair(Object,First,Other), pair(Object,Second,Other).
