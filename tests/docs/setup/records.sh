mkdir -p logs/2012/05
cp "$ROOT"/tests/records/data/*.proto .
sed -i 's/example.proto/example/' status.proto
cp "$ROOT/tests/records/data/status.block.lzo" logs/2012/05
echo 'struct Mention { 1: i64 id, 2: string name }' >mention.thrift
