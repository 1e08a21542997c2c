// Runs many scripts through Apache Pig in one JVM, because starting one takes longer than a script.
// Each line of standard input is a command line for Pig, with tabs between its words. The reply is
// Pig's exit code; what it printed is left in ../pig.out and ../pig.log.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import org.apache.pig.PigRunner;
import org.joda.time.DateTimeZone;

public class Recorder {
    public static void main(String[] unused) throws Exception {
        PrintStream replies = System.out;
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            int exitCode;
            DateTimeZone.setDefault(DateTimeZone.UTC); // an earlier script may have changed it
            try (PrintStream out = new PrintStream("../pig.out");
                 PrintStream log = new PrintStream("../pig.log")) {
                System.setOut(out);
                System.setErr(log);
                exitCode = PigRunner.run(line.split("\t"), null).getReturnCode();
            }
            replies.println(exitCode);
        }
        System.exit(0);
    }
}
