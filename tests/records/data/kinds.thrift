namespace java example.thrift

enum Kind { VIEW, CLICK = 5, SHARE }
