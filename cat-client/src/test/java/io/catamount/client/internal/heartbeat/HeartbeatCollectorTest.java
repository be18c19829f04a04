package io.catamount.client.internal.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.ManualClient;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class HeartbeatCollectorTest {
    private final HeartbeatCollector heartbeat = new HeartbeatCollector(new ManualClient(1).tracer);

    @Test
    void holdsTheReadingsOfTheJvm() throws Exception {
        assertThat(heartbeat.read().name()).isEqualTo("192.0.2.7");
        assertThat(readings())
                .containsKeys(
                        "Heap/usedBytes", "Threads/live", "System/processors", "System/memoryBytes", "Disk/freeBytes")
                .containsEntry("Threads/deadlocked", 0.0)
                .containsEntry("Catamount/droppedCalls", 0.0);
        assertThat(readings().keySet())
                .anyMatch(key -> key.startsWith("GC/"))
                .anyMatch(key -> key.startsWith("MemoryPools/"));
    }

    @Test
    void staysValidXmlWhateverAGaugeIsCalled() throws Exception {
        heartbeat.setGauge("<a>&\"\0" + (char) 0xFFFF, () -> 1);

        assertThat(readings()).containsEntry("Application/<a>&\"  ", 1.0);
    }

    @Test
    void leavesOutGaugesThatThrowHaveNoNumberOrWereRemoved() throws Exception {
        heartbeat.setGauge("good", () -> 2);
        heartbeat.setGauge("throws", () -> {
            throw new IllegalStateException();
        });
        heartbeat.setGauge("asserts", () -> {
            throw new AssertionError();
        });
        heartbeat.setGauge("nan", () -> Double.NaN);
        heartbeat.setGauge("removed", () -> 3);
        heartbeat.setGauge("removed", null);

        assertThat(readings().keySet())
                .filteredOn(key -> key.startsWith("Application/"))
                .containsExactly("Application/good");
    }

    private Map<String, Double> readings() throws Exception {
        var details = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(heartbeat.read().data())))
                .getElementsByTagName("extensionDetail");
        Map<String, Double> readings = new HashMap<>();
        for (int i = 0; i < details.getLength(); i++) {
            var own = details.item(i).getAttributes();
            String group = details.item(i)
                    .getParentNode()
                    .getAttributes()
                    .getNamedItem("id")
                    .getNodeValue();
            readings.put(
                    group + "/" + own.getNamedItem("id").getNodeValue(),
                    Double.valueOf(own.getNamedItem("value").getNodeValue()));
        }
        return readings;
    }
}
