import ca.pfv.spmf.algorithms.frequentpatterns.MSApriori.AlgoMSApriori;
import ca.pfv.spmf.algorithms.frequentpatterns.aprioriTID_fast.AlgoAprioriTIDInverse_FAST;
import ca.pfv.spmf.algorithms.frequentpatterns.aprioriTID_fast.AlgoAprioriTIDrare_FAST;
import ca.pfv.spmf.algorithms.frequentpatterns.cori.AlgoCORI;
import ca.pfv.spmf.algorithms.frequentpatterns.rpgrowth.AlgoRPGrowth;
import ca.pfv.spmf.algorithms.sequentialpatterns.prefixspan.AlgoPrefixSpan;
import ca.pfv.spmf.input.transaction_database_list_integers.TransactionDatabase;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Times SPMF from file to file, excluding the JVM's startup.
 *
 * <p>Arguments: run count, raremine task name, input, output, minSupport, maxSupport, and
 * minRatio, which is beta or min_bond. Each task ignores the thresholds that do not apply.
 */
public class TimeSpmf {
    public static void main(String[] arguments) throws Exception {
        String input = arguments[2];
        String output = arguments[3];
        double minSupport = Double.parseDouble(arguments[4]);
        double maxSupport = Double.parseDouble(arguments[5]);
        double minRatio = Double.parseDouble(arguments[6]);
        for (int run = 0; run < Integer.parseInt(arguments[0]); run++) {
            long startTime = System.nanoTime();
            switch (arguments[1]) {
                case "minimal_rare" -> new AlgoAprioriTIDrare_FAST().runAlgorithm(input, output, minSupport);
                case "perfectly_rare" -> new AlgoAprioriTIDInverse_FAST().runAlgorithm(input, output, minSupport, maxSupport);
                case "rare_item" -> new AlgoRPGrowth().runAlgorithm(input, output, maxSupport, minSupport);
                case "multiple_supports" -> new AlgoMSApriori().runAlgorithm(input, output, minRatio, minSupport);
                case "find_frequent_sequences" -> new AlgoPrefixSpan().runAlgorithm(input, minSupport, output);
                case "correlated" -> {
                    TransactionDatabase database = new TransactionDatabase();
                    database.loadFile(input);
                    new AlgoCORI().runAlgorithm(output, database, maxSupport, minRatio, true);
                }
                default -> throw new IllegalArgumentException(arguments[1]);
            }
            System.out.println("seconds " + (System.nanoTime() - startTime) / 1e9);
        }
        System.out.println(Files.readString(Path.of("/proc/self/status")));
    }
}
