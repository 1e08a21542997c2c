# A log record that uses every kind of field.
namespace java example.thrift

include "kinds.thrift"

const map<string, i32> LIMITS = {"a": 1}
typedef i64 Id

struct Client {
  1: string name,
  2: optional i16 version = 7 (note = "since the first release")
}

union Target {
  1: Id status
  2: string address
}

struct Event {
  1: required Id id;
  2: optional string text;
  3: optional Client client;
  4: optional list<string> tags;
  5: optional list<Client> hops;
  6: optional kinds.Kind kind = kinds.Kind.VIEW;
  7: optional map<i32, double> scores;
  8: optional set<i8> flags;
  9: optional bool automated;
  10: optional binary token;
  11: optional Target target;
  200: optional list<list<i32>> grid;
}

service Collector { void log(1: Event event) }
