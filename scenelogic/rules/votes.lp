% Votes, only in the possible worlds of an image: how strongly this world speaks for each answer.
%
% Provides construct: vote
% Requires: answers
%
% Where several objects fit "the", the asker more likely means a large one, so the readings do not count alike.

% prominence(Object,Percent): from 20 for a speck to 100 for the whole picture.
prominence(Object,20+80*(Width+Height)/(Across+Down)) :- box(Object,_,_,Width,Height), image(Across,Down).
prominence(Object,100) :- object(Object), not box(Object,_,_,_,_).

% salience(Reading,Amount): the product of the prominence of the reading's objects, from 10,000 down.
salience(Question,10000) :- asks(Question,_,_).
salience(pick(Node,Object,Earlier),Amount*Percent/100) :-
    reading(_,_,pick(Node,Object,Earlier)), salience(Earlier,Amount), prominence(Object,Percent).

% backing(Question,Value,by(Reading,Amount)): a reading with this salience says the value. The amounts are not added
% here, since a sum over readings that the solver has yet to settle is grounded for every total that it might reach.
backing(Question,Value,by(Reading,Amount)) :-
    offered(Question,Value), complete(Question,Reading), says(Reading,Value), salience(Reading,Amount).

% vote(Question,Label,by(Reading,Amount)): the same, in the source's spelling.
vote(Question,Label,By) :- backing(Question,Value,By), spelt(Question,Value,Label).
vote(Question,Value,By) :- backing(Question,Value,By), not spelt(Question,Value,_).
#show vote/3.
