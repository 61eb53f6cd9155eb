% Display, only in a printed program: the answer by itself.

#show answer(Value) : result(_,Value).
