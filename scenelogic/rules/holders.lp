% Holders: on a photograph, a cup is on a saucer, on a table and in a kitchen. "Where?" names the one that tells most.
%
% Provides fact: proposed_holders
% Requires: places
%
% proposed_holders(Relation)    perception has proposed all that each object may be so related to
#defined proposed_holders/1.

% backdrop(Name): nearly everything is on or in such a thing.
backdrop(("ground";"floor";"grass";"sand";"dirt";"snow";"water";"wall";"tree")).
% tells(Place,Percent): a chair tells more than the room, which is the whole picture, and the room more than its floor.
tells(Place,50) :- name(Place,Name), backdrop(Name).
tells(Place,60) :- box(Place,0,0,Width,Height), image(Width,Height), not tells(Place,50).
tells(Place,100) :- object(Place), not tells(Place,50), not tells(Place,60).

% telling(Object,Place,Amount): the same, times how sure the place and the relation to it are.
telling(Object,Place,Percent*Sure*Held) :-
    tells(Place,Percent), score(name(Place,_),Sure),
    proposed_holders(Relation), score(relation(Object,Relation,Place),Held).
outdone(Object,Place) :- telling(Object,Place,Amount), telling(Object,Other,More), (Amount,Other) < (More,Place).
