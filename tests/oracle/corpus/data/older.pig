older = FILTER s BY age > $least;
