% The scene as a whole: its weather, its location.
%
% whole_scene(Node)     the node stands for the picture, which is the object `scene`
% ambient(Type)         where the scene has no value of this type, one on an object (a cloudy sky) stands in
#defined ambient/1.

setting(Type,Value) :- scene_attribute(Type,Value).
setting(Type,Value) :- ambient(Type), attribute(_,Type,Value), not scene_attribute(Type,_).
setting(Type,General) :- setting(Type,Value), implies(Value,General).

passes(scene,property(Value)) :- setting(_,Value).
carries(scene,Type,Value) :- setting(Type,Value).
known(scene,Type) :- setting(Type,_), Type != "other".

subject(Node,scene) :- whole_scene(Node).
qualifies(Node,0,scene) :- whole_scene(Node).
