import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.WindowedSerdes;

/**
 * The jobs of bench/workload, for Kafka Streams. They write the same bytes as the KSQL does.
 *
 * <p>Arguments: brokers, a folder for state, a job, the number of views, and an output topic for each run. For each
 * run it prints the seconds from the first record to the last, which leaves out start-up and the final flush.
 */
public class Jobs {
  record View(long viewtime, String pageid, String channel, int status, long bytes, double latency) {}

  record User(String regionid, String plan, int age) {}

  record Filtered(String PAGEID, long BITS, double LATENCY) {}

  record Totals(long VIEWS, long TOTAL) {}

  record Joined(String PAGEID, String REGIONID, String PLAN) {}

  static final Serde<String> KEY = Serdes.String();
  static final Duration MINUTE = Duration.ofMinutes(1);

  public static void main(String[] arguments) throws InterruptedException {
    for (int run = 4; run < arguments.length; run++) {
      Properties settings = new Properties();
      settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, arguments[0]);
      settings.put(StreamsConfig.STATE_DIR_CONFIG, arguments[1]);
      settings.put(StreamsConfig.APPLICATION_ID_CONFIG, arguments[run]);
      settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, 2);
      Stopwatch watch = new Stopwatch(Long.parseLong(arguments[3]));
      try (KafkaStreams streams = new KafkaStreams(job(arguments[2], arguments[run], watch).build(), settings)) {
        streams.setUncaughtExceptionHandler(failure -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
          return null;
        });
        streams.start();
        System.out.println(watch.await());
      }
    }
  }

  static StreamsBuilder job(String name, String output, Stopwatch watch) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, View> views = builder.stream("views", Consumed.with(KEY, json(View.class))).peek((key, view) -> watch.count());
    switch (name) {
      case "filter" -> views
          .filter((key, view) -> view.status() == 200 && view.bytes() > 4000)
          .mapValues(view -> new Filtered(view.pageid(), view.bytes() * 8, view.latency()))
          .to(output, Produced.with(KEY, json(Filtered.class)));
      case "window" -> views
          .groupByKey()
          .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE, MINUTE))
          .aggregate(
              () -> new Totals(0, 0),
              (key, view, totals) -> new Totals(totals.VIEWS() + 1, totals.TOTAL() + view.bytes()),
              Materialized.with(KEY, json(Totals.class)))
          .toStream()
          .to(output, Produced.with(WindowedSerdes.timeWindowedSerdeFrom(String.class, MINUTE.toMillis()), json(Totals.class)));
      case "join" -> views
          .join(
              builder.table("users", Consumed.with(KEY, json(User.class))),
              (view, user) -> new Joined(view.pageid(), user.regionid(), user.plan()))
          .to(output, Produced.with(KEY, json(Joined.class)));
      default -> throw new IllegalArgumentException("there is no job " + name);
    }
    return builder;
  }

  static <T> Serde<T> json(Class<T> type) {
    ObjectReader reader = new ObjectMapper().readerFor(type);
    ObjectWriter writer = new ObjectMapper().writerFor(type);
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : unchecked(() -> writer.writeValueAsBytes(value)),
        (topic, data) -> data == null ? null : unchecked(() -> reader.<T>readValue(data)));
  }

  interface Conversion<T> {
    T get() throws IOException;
  }

  static <T> T unchecked(Conversion<T> conversion) {
    try {
      return conversion.get();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Times a number of views, from the first to the last. */
  static class Stopwatch {
    final long total;
    final AtomicLong seen = new AtomicLong();
    final CountDownLatch done = new CountDownLatch(1);
    volatile long first;

    Stopwatch(long total) {
      this.total = total;
    }

    void count() {
      long count = seen.incrementAndGet();
      if (count == 1) {
        first = System.nanoTime();
      } else if (count == total) {
        done.countDown();
      }
    }

    double await() throws InterruptedException {
      done.await();
      return (System.nanoTime() - first) / 1e9;
    }
  }
}
