% Superlatives and ordinals.
%
% Provides construct: rank
% Requires: measures
%
% rank(Scale,First,Last)    keeps the objects in these places of the order, with their ties
% Scale is a label, from(Label,Anchor) for a distance, toward(Place) for "the cube on the left", or one of amounts.lp.
#defined decided/1.

% orders(Scale,Measure,Sign): the best on the scale has the most of this measure for the sign 1, and the least for -1.
orders("largest",size,1). orders("smallest",size,-1). orders("tallest",height,1). orders("shortest",height,-1).
orders("widest",width,1). orders("narrowest",width,-1). orders("leftmost",across,-1). orders("rightmost",across,1).
orders("topmost",down,-1). orders("bottommost",down,1). orders("frontmost",depth,-1). orders("backmost",depth,1).
orders("central",offset,-1).
orders(toward("left"),across,-1). orders(toward("right"),across,1). orders(toward("middle"),offset,-1).
orders(toward("top"),down,-1). orders(toward("bottom"),down,1).
orders(toward("front"),depth,-1). orders(toward("back"),depth,1).
% nearness(Scale,Sign): the same for a distance.
nearness("closest",-1). nearness("farthest",1).

covered(scale(Scale)) :- orders(Scale,Measure,_), measured(Measure), Measure != offset.
covered(scale("central")) :- centre(_,_).
covered(scale(Scale)) :- nearness(Scale,_), located.

% selector(Node,Position): this step compares the objects that are still in the running.
selector(Node,Position) :- step(Node,Position,(rank(_,_,_);placed(_))).
spanned(Object,Other) :- step(Node,_,rank(from(_,Anchor),_,_)), eligible(Node,Object), eligible(Anchor,Other).

% merit(Reading,Node,Object,Merit): the higher, the better the object ranks.
merit(Reading,Node,Object,Sign*Value) :-
    step(Node,Position,rank(Scale,_,_)), orders(Scale,Measure,Sign),
    survives(Reading,Node,Position,Object), measure(Object,Measure,Value).
% An object is as far from several anchors as it is from the nearest of them.
reach(Reading,Node,Object,Sign,Distance) :-
    step(Node,Position,rank(from(Scale,Anchor),_,_)), nearness(Scale,Sign), survives(Reading,Node,Position,Object),
    binds(Reading,Anchor,Other), not binds(Reading,Anchor,Object), distance(Object,Other,Distance).
merit(Reading,Node,Object,Sign*Distance) :-
    reach(Reading,Node,Object,Sign,Distance), #count { Less : reach(Reading,Node,Object,Sign,Less),
    Less < Distance } = 0.

survives(Reading,Node,Position+1,Object) :-
    step(Node,Position,rank(_,First,Last)), merit(Reading,Node,Object,Merit),
    #count { Other : merit(Reading,Node,Other,Better), Better > Merit } < Last, First = 1.
survives(Reading,Node,Position+1,Object) :-
    step(Node,Position,rank(_,First,Last)), First > 1, merit(Reading,Node,Object,Merit),
    #count { Other : merit(Reading,Node,Other,Better), Better > Merit } < Last,
    #count { Other : merit(Reading,Node,Other,Equal), Equal >= Merit } >= First.

% "The cube on the left" is relative to the other cubes. A lone cube must be on the picture's left.
survives(Reading,Node,Position+1,Object) :-
    step(Node,Position,placed(Place)), survives(Reading,Node,Position,Object), passes(Object,property(Place)),
    not passed_over(Reading,Node,Position,Object).
survives(Reading,Node,Position+1,Object) :-
    step(Node,Position,placed(Place)), decided(property(Place)), survives(Reading,Node,Position,Object),
    #count { Other : survives(Reading,Node,Position,Other) } > 1, not passed_over(Reading,Node,Position,Object).
% Where geometry cannot tell the place, as boxes cannot tell "at the back", it is a property like any other.
survives(Reading,Node,Position+1,Object) :-
    step(Node,Position,rank(toward(Place),_,_)), not decided(property(Place)), survives(Reading,Node,Position,Object).
% Of three, or of a row that lies away from the picture's middle, "the one in the middle" has as many on either side.
% A row of two has none.
passed_over(Reading,Node,Position,Object) :-
    step(Node,Position,placed("middle")), not spatial, survives(Reading,Node,Position,Object), measure(Object,across,X),
    is_row(Reading,Node,Position),
    not -1 <= #sum { 1,Other : survives(Reading,Node,Position,Other), measure(Other,across,More), More > X;
                     -1,Other : survives(Reading,Node,Position,Other), measure(Other,across,Less), Less < X } <= 1.
passed_over(Reading,Node,Position,Object) :-
    not spatial, is_row(Reading,Node,Position), survives(Reading,Node,Position,Object),
    #count { Other : survives(Reading,Node,Position,Other) } = 2.
% is_row(Reading,Node,Position): the middle of the objects in the running is meant, not that of the picture.
is_row(Reading,Node,Position) :-
    step(Node,Position,placed("middle")), read_as(Node,Reading),
    #count { Other : survives(Reading,Node,Position,Other), passes(Other,property("middle")) } = 0.
is_row(Reading,Node,Position) :-
    step(Node,Position,placed("middle")), read_as(Node,Reading), not node(Node,"object"), not stacked(Node),
    #count { Other : survives(Reading,Node,Position,Other) } = 3.
% stacked(Node): the middle of one candidate is in the column of another, as with shelves.
stacked(Node) :-
    step(Node,_,placed("middle")), eligible(Node,Object), measure(Object,across,Middle), eligible(Node,Other),
    region(Other,X,_,Width,_), Other != Object, X <= Middle, Middle <= X+Width.
