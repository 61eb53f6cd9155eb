% A safety policy for photographs: sharp things must be out of a pet's reach, and riders wear helmets.
%
%   scenelogic ask photo.jpg "Is there a hazard?" --rules examples/rules/safety.lp
%   scenelogic ask photo.jpg "How many unprotected riders are there?" --rules examples/rules/safety.lp

is_a("knife","sharp thing").
is_a("scissors","sharp thing").
pet("cat"; "dog").

class(Object,"hazard") :- class(Object,"sharp thing"), class(Pet,Kind), pet(Kind), relation(Object,"near",Pet).

% On a source that knows no helmets, this rule accuses nobody and clears nobody: the status is unknown_concept.
rider(Person) :- class(Person,"person"), relation(Person,"on",Vehicle), class(Vehicle,("bicycle"; "motorcycle")).
helmeted(Person) :- relation(Person,"wearing",Helmet), class(Helmet,"helmet").
class(Person,"unprotected rider") :- rider(Person), not helmeted(Person).
