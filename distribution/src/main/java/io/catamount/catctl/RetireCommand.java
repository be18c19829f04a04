package io.catamount.catctl;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "retire", description = "Remove a dead server from a cluster's state.")
final class RetireCommand extends ServerCommand {
    @Option(names = "--node", paramLabel = "N", required = true, description = "Its server-node.")
    int node;

    @Override
    public void run() {
        connect().delete("servers/" + node);
        spec.commandLine().getOut().println("Retired server " + node + ".");
    }
}
