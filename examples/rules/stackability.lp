% Things with a flat top and bottom can be stacked. This adds a property type and its two values.
%
%   scenelogic ask examples/render.png "How many stackable things are there?" --rules examples/rules/stackability.lp

flat("cube"; "cylinder").

attribute(Object,"stackability","stackable") :- class(Object,Shape), flat(Shape).
attribute(Object,"stackability","nonstackable") :- class(Object,"sphere").

synonym("unstackable","nonstackable").
