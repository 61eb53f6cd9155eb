% The yardstick for reasoning.py: the least that answers CLEVR's own programs, with no bindings, doubt or other words.
% Each step of a program is a fact, such as filter(Step,Input,Value).

holds(Step,Object) :- scene(Step), object(Object).
holds(Step,Object) :- filter(Step,Input,Value), holds(Input,Object), has(Object,_,Value).
holds(Step,Object) :- unique(Step,Input), holds(Input,Object).
holds(Step,Object) :- relate(Step,Input,Direction), holds(Input,Anchor), lies(Object,Direction,Anchor).
holds(Step,Object) :-
    same(Step,Input,Type), holds(Input,Anchor), has(Anchor,Type,Value), has(Object,Type,Value), Object != Anchor.
holds(Step,Object) :- union(Step,First,_), holds(First,Object).
holds(Step,Object) :- union(Step,_,Second), holds(Second,Object).
holds(Step,Object) :- intersect(Step,First,Second), holds(First,Object), holds(Second,Object).

value(Step,Number) :- count(Step,Input), Number = #count { Object : holds(Input,Object) }.
value(Step,Value) :- query(Step,Input,Type), holds(Input,Object), has(Object,Type,Value).
value(Step,yes) :- exist(Step,Input), holds(Input,_).
value(Step,no) :- exist(Step,Input), not holds(Input,_).
value(Step,yes) :- equal(Step,First,Second), value(First,Value), value(Second,Value).
value(Step,no) :- equal(Step,First,Second), value(First,Value), value(Second,Other), Value != Other.
value(Step,yes) :- less(Step,First,Second), value(First,Value), value(Second,Other), Value < Other.
value(Step,no) :- less(Step,First,Second), value(First,Value), value(Second,Other), Value >= Other.

answer(Value) :- last(Step), value(Step,Value).
#show answer/1.
