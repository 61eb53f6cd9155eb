% A recursive relation, and a property that counts it.
%
%   scenelogic ask examples/kitchen.json "How many things is the table supporting?" --rules examples/rules/support.lp

rests(Upper,Lower) :- relation(Upper,("on"; "in"),Lower).

relation(Lower,"supporting",Upper) :- rests(Upper,Lower).
relation(Lower,"supporting",Upper) :- relation(Lower,"supporting",Middle), rests(Upper,Middle).

attribute(Object,"load","laden") :- object(Object), #count { Upper : relation(Object,"supporting",Upper) } >= 3.
