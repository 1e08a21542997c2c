import com.twitter.elephantbird.mapreduce.io.*;
import com.twitter.elephantbird.util.TypeRef;
import example.proto.Logs.Status;
import example.proto.Place;
import example.thrift.*;
import java.io.*;
import java.util.*;
import java.util.function.ToIntFunction;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;

/**
 * Writes and reads records with Elephant Bird's own classes.
 *
 * <pre>
 * write status|event block|lines COUNT   to standard output
 * print status|event FILE                a block file's records, in Base64
 * time status|event FILE                 reads a block file, warms up, and times another reading
 * </pre>
 */
public class Peer {
  static Status status(int n) {
    Status.Builder status = Status.newBuilder().setId(n);
    if (n % 4 == 0) {
      return status.build();
    }
    Status.User user =
        Status.User.newBuilder().setId(-n).setName("user" + n % 50).setVerified(true).build();
    Place.Builder place = Place.newBuilder().addPoint(n / 4.0).addPoint(-2).putVisits("May", n);
    if (n % 2 == 0) {
      status.setQuoted(Status.newBuilder().setId(7)).setPlace(place.setCountry("NZ"));
    } else {
      status.setPlace(place.setZone(-3).setHeight(-5_000_000_000L));
    }
    return status.setText("caf\u00e9 number " + n + " of a series, with more words to follow")
        .setUser(user).addTags("a").addTags("b" + n % 9).addMentions(user)
        .addMentions(Status.User.newBuilder().setId(1)).setSource(Status.Source.ROBOT)
        .addChanges(-n).addChanges(300).setViews(-1).setDigest(-2).setWeight(0.25f)
        .setToken(com.google.protobuf.ByteString.copyFromUtf8("key")).build();
  }

  static Event event(int n) {
    Event event = new Event(n);
    if (n % 4 == 0) {
      event.unsetKind();
      return event;
    }
    Client client = new Client("client" + n % 50).setVersion((short) -2);
    return event.setText("caf\u00e9 number " + n + " of a series, with more words to follow")
        .setClient(client).setTags(List.of("a", "b" + n % 9)).setHops(List.of(client, client))
        .setKind(Kind.SHARE).setScores(Map.of(-n, 0.5)).setFlags(Set.of((byte) -1))
        .setAutomated(true).setToken("key".getBytes())
        .setTarget(n % 2 == 0 ? Target.status(9) : Target.address("home"))
        .setGrid(List.of(List.of(1, n), List.of()));
  }

  /** Elephant Bird's own converter reads through a method that Thrift has since dropped. */
  static class EventConverter extends ThriftConverter<Event> {
    private TDeserializer deserializer;

    EventConverter() {
      super(new TypeRef<Event>() {});
    }

    @Override
    public Event fromBytes(byte[] bytes) throws DecodeException {
      try {
        deserializer = deserializer == null ? new TDeserializer() : deserializer;
        Event event = new Event();
        deserializer.deserialize(event, bytes);
        return event;
      } catch (TException failure) {
        throw new DecodeException(failure);
      }
    }
  }

  record Format<M>(BinaryConverter<M> converter, java.util.function.IntFunction<M> make,
      java.util.function.Function<OutputStream, BinaryBlockWriter<M>> writer,
      java.util.function.Function<InputStream, BinaryBlockReader<M>> reader,
      ToIntFunction<M> textLength) {

    void write(boolean inBlocks, int count) throws IOException {
      try (OutputStream out = new BufferedOutputStream(System.out)) {
        BinaryBlockWriter<M> blocks = writer.apply(out);
        var base64 = com.twitter.elephantbird.util.Codecs.createStandardBase64();
        for (int n = 0; n < count; n++) {
          if (inBlocks) {
            blocks.write(make.apply(n));
          } else {
            out.write(base64.encode(converter.toBytes(make.apply(n))));
            out.write('\n');
          }
        }
        blocks.finish();
      }
    }

    void read(String path, java.util.function.Consumer<M> use) throws IOException {
      try (InputStream in = new BufferedInputStream(new FileInputStream(path), 1 << 16)) {
        BinaryBlockReader<M> blocks = reader.apply(in);
        for (M record; (record = blocks.readNext()) != null; ) {
          use.accept(record);
        }
      }
    }

    void run(String[] words) throws IOException {
      switch (words[0]) {
        case "write" -> write(words[2].equals("block"), Integer.parseInt(words[3]));
        case "print" -> read(words[2], record -> System.out.println(
            Base64.getEncoder().encodeToString(converter.toBytes(record))));
        default -> {
          long[] total = {0};
          read(words[2], record -> total[0] += textLength.applyAsInt(record));
          long start = System.nanoTime();
          read(words[2], record -> total[0] += textLength.applyAsInt(record));
          System.out.println(total[0] / 2 + " seconds=" + (System.nanoTime() - start) / 1e9);
        }
      }
    }
  }

  public static void main(String[] words) throws IOException {
    Format<?> format = words[1].equals("status")
        ? new Format<Status>(ProtobufConverter.newInstance(Status.class), Peer::status,
            out -> new ProtobufBlockWriter<>(out, Status.class),
            in -> new ProtobufBlockReader<>(in, new TypeRef<Status>() {}),
            status -> status.getText().length())
        : new Format<Event>(ThriftConverter.newInstance(Event.class), Peer::event,
            out -> new ThriftBlockWriter<>(out, Event.class),
            in -> new BinaryBlockReader<Event>(in, new EventConverter()) {},
            event -> event.isSetText() ? event.text.length() : 0);
    format.run(words);
  }
}
