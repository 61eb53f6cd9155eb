% A policy for street scenes:
%
%   scenelogic check examples/streets.json --rules examples/rules/streets.lp

rider(Person) :- class(Person,"person"), relation(Person,"on",Bicycle), class(Bicycle,"bicycle").
helmeted(Person) :- class(Helmet,"helmet"), relation(Helmet,"on",Person).
violation("rider without a helmet",Person) :- rider(Person), not helmeted(Person).

violation("more than one car",scene) :- #count { Car : class(Car,"car") } > 1.
