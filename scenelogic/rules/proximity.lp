% Proximity: relations that rest on the distance or the overlap of two objects.
#defined annotated/1.

covered(relation(("near";"far"))) :- located.
covered(relation(("above";"below"))) :- framed.
covered(relation(("on";"in"))) :- flat.
covered(relation("hiding")) :- spatial, framed.
covered(property("hidden")) :- spatial, framed.

judged(Subject,Relation,Object) :- wanted(Subject,Relation,Object), Subject != Object, not annotated(Relation).

% In 3D, near is a gap under one and a half units, or the nearest neighbour, whichever reaches further.
spanned(Other,Object) :- spatial, judged(_,("near";"far"),Object), object(Other), Other != Object.
close(Subject,Object) :-
    spatial, distance(Subject,Object,Distance), position(Subject,_,_,Radius), position(Object,_,_,OtherRadius),
    Distance <= (Radius+OtherRadius+150)**2.
close(Subject,Object) :-
    spatial, judged(Subject,("near";"far"),Object), distance(Subject,Object,Distance),
    Other >= Distance : distance(_,Object,Other).
% In a picture, it is a gap of at most half the larger box.
close(Subject,Object) :-
    flat, judged(Subject,("near";"far"),Object), region(Subject,X,Y,Width,Height), region(Object,OtherX,OtherY,OtherWidth,OtherHeight),
    Reach = (Width+Height;OtherWidth+OtherHeight)/4,
    X-Reach <= OtherX+OtherWidth, OtherX-Reach <= X+Width, Y-Reach <= OtherY+OtherHeight, OtherY-Reach <= Y+Height.
relation(Subject,"near",Object) :- judged(Subject,"near",Object), close(Subject,Object).
relation(Subject,"far",Object) :- judged(Subject,"far",Object), located, not close(Subject,Object).

% overlap(Subject,Object,Width,Height) of two regions, negative across a gap. (A+B-|A-B|)/2 is the smaller of A and B.
compared(Subject,Object) :- judged(Subject,("above";"on";"in";"hiding"),Object).
compared(Object,Subject) :- judged(Subject,"below",Object).
compared(Other,Object) :- mentions(_,property("hidden")), object(Object), object(Other), Other != Object.
overlap(Subject,Object,
        (Width+OtherWidth-|X+Width-OtherX-OtherWidth|-|X-OtherX|)/2,
        (Height+OtherHeight-|Y+Height-OtherY-OtherHeight|-|Y-OtherY|)/2) :-
    compared(Subject,Object), region(Subject,X,Y,Width,Height), region(Object,OtherX,OtherY,OtherWidth,OtherHeight).

% Above means higher and in the same column.
over(Subject,Object) :-
    overlap(Subject,Object,Shared,_), Shared > 0, measure(Subject,down,Level), measure(Object,down,Other), Level < Other.
relation(Subject,"above",Object) :- judged(Subject,"above",Object), over(Subject,Object).
relation(Subject,"below",Object) :- judged(Subject,"below",Object), over(Object,Subject).

% What is on something has its foot on that thing's box, and most of its width over it.
relation(Subject,"on",Object) :-
    flat, judged(Subject,"on",Object), overlap(Subject,Object,Shared,_),
    region(Subject,_,Y,Width,Height), region(Object,_,OtherY,_,OtherHeight),
    2*Shared > Width, Y+Height >= OtherY-Height/10, Y+Height <= OtherY+OtherHeight.
relation(Subject,"in",Object) :-
    flat, judged(Subject,"in",Object), overlap(Subject,Object,SharedWidth,SharedHeight), region(Subject,_,_,Width,Height),
    10*SharedWidth >= 9*Width, 10*SharedHeight >= 9*Height,
    measure(Subject,size,Size), measure(Object,size,Other), Size < Other.

% A tenth of the region, since the corners of a box are mostly empty.
hides(Subject,Object) :-
    overlap(Subject,Object,SharedWidth,SharedHeight), SharedWidth > 0, SharedHeight > 0, region(Object,_,_,Width,Height),
    SharedWidth*SharedHeight >= Width*Height/10, measure(Subject,depth,Depth), measure(Object,depth,Other), Depth < Other.
relation(Subject,"hiding",Object) :- judged(Subject,"hiding",Object), hides(Subject,Object).
passes(Object,property("hidden")) :- mentions(_,property("hidden")), hides(_,Object).
decided(property("hidden")) :- spatial, framed.
