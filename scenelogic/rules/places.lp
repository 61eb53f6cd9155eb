% Places: the part of the picture that an object is in, and the answer to "where?".
%
% Provides property: left, right, middle, top, bottom, front, back
% Provides type: side, level, location
% Requires: measures
% Consults relation: on, in, at, below, behind, front, near, above
% Reads other objects for type: location
%
% whereabouts(Relation,Rank,Name,Text)    how to say that something is so related to a thing of this name
% outdone(Object,Place)                   another place says better where the object is
#defined outdone/2. #defined annotated/1. #defined unrelated/3. #defined whereabouts/4.

% sides: left can be told from right.
sides :- centre(_,_).
% levels: the top can be told from the bottom.
levels :- framed, image(_,_).
decided(property(("left";"right";"middle"))) :- sides.
decided(property(("top";"bottom"))) :- levels.
decided(property(("front";"back"))) :- spatial.
covered(Concept) :- decided(Concept).
covered(type(("side";"location"))) :- sides.
covered(type("level")) :- levels.

% place(Object,Type,Place): the half of the picture, or of the ground, that the object is in.
place(Object,"side","left") :- point(Object,X,_), centre(Middle,_), X < Middle.
place(Object,"side","right") :- point(Object,X,_), centre(Middle,_), X > Middle.
place(Object,"level","top") :- measure(Object,down,Y), image(_,Height), 2*Y < Height.
place(Object,"level","bottom") :- measure(Object,down,Y), image(_,Height), 2*Y > Height.
place(Object,"depth","front") :- measure(Object,depth,Y), Y < 0.
place(Object,"depth","back") :- measure(Object,depth,Y), Y > 0.

% The middle third of the picture's width, or within two units of the origin.
central(Object) :- flat, point(Object,X,_), image(Width,_), Width <= 3*X, 3*X <= 2*Width.
central(Object) :- spatial, measure(Object,offset,Offset), Offset <= 200**2.

passes(Object,property(Place)) :- place(Object,_,Place).
passes(Object,property("middle")) :- central(Object).
carries(Object,Type,Place) :- place(Object,Type,Place), Type != "depth".

% locates(Relation): the relation's object says where its subject is.
locates(("on";"in";"at")).

% "Where?" is answered by what the object is recorded to be on or in, else by its part of the picture.
named_by(Object,Place) :-
    mentions(_,type("location")), locates(Relation), annotated(Relation), relation(Object,Relation,Place),
    not outdone(Object,Place).
% worded_place(Object,Place,Text): "on the table". With --single there is no such text, and the answer is "table".
worded_place(Object,Place,Text) :-
    named_by(Object,Place), locates(Relation), relation(Object,Relation,Place), name(Place,Name),
    whereabouts(Relation,_,Name,Text).
carries(Object,"location",Text) :- worded_place(Object,_,Text).
carries(Object,"location",Name) :- named_by(Object,Place), name(Place,Name), not worded_place(Object,Place,_).
% placed_by(Object,Rank,Text): what it is recorded to be under, behind and so on, if it is on or in nothing.
placed_by(Object,Rank,Text) :-
    whereabouts(Relation,Rank,Name,Text), relation(Object,Relation,Place), name(Place,Name), not named_by(Object,_).
carries(Object,"location",Text) :- placed_by(Object,Rank,Text), Rank <= Other : placed_by(Object,Other,_).
% unplaced(Object): no relation says where the object is, or leaves that open.
unplaced(Object) :-
    mentions(_,type("location")), object(Object), not named_by(Object,_), not placed_by(Object,_,_),
    not unrelated(Object,_,_).
carries(Object,"location","middle") :- unplaced(Object), central(Object).
carries(Object,"location",Side) :- unplaced(Object), not central(Object), place(Object,"side",Side).
