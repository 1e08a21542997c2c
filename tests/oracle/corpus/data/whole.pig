a = LOAD 'students' AS (name, age:int);
b = FILTER a BY age > $least;
STORE b INTO 'inner';
