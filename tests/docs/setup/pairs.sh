cat >setup.sql <<'END'
CREATE TABLE viewers AS SELECT range AS viewer, range % 7 AS age FROM range(20);
CREATE TABLE entities AS SELECT range AS entity, range % 5 AS fame FROM range(20);
COPY viewers TO 'viewers.parquet';
COPY entities TO 'entities.parquet';
COPY (SELECT viewer, entity FROM viewers, entities) TO 'pairs.parquet';
SELECT farrow_save(farrow_train(age > fame, {age: age, fame: fame}), 'follow.model')
FROM viewers, entities;
END
farrow run setup.sql
cp follow.model engagement.model
echo "CREATE VIEW candidates AS FROM 'pairs.parquet';" >prelude.sql
cat >prelude.pig <<'END'
pairs = LOAD 'pairs.parquet' USING ParquetLoader() AS (viewer:long, entity:long);
viewers = LOAD 'viewers.parquet' USING ParquetLoader() AS (id:long, age:long);
entities = LOAD 'entities.parquet' USING ParquetLoader() AS (id:long, fame:long);
END
