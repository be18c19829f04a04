package io.catamount.server.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SimpleDispatcherTest {
    private final List<String> calls = new ArrayList<>();

    /** Throws at the step that it is named after. */
    private Sender<String> sender(String name) {
        return new Sender<>() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public void start() {
                step("start");
            }

            @Override
            public void stop() {
                step("stop");
            }

            @Override
            public void send(String event) throws SenderException {
                step("send");
                if (name.equals("refuses")) {
                    throw SenderException.permanent("no");
                }
            }

            private void step(String step) {
                calls.add(step + " " + name);
                if (name.equals("bad-" + step)) {
                    throw new NoClassDefFoundError(step);
                }
            }
        };
    }

    private Dispatcher<String> dispatcher(String... senders) {
        return new SimpleDispatcher<>(
                "test", Stream.of(senders).map(this::sender).toList());
    }

    @Test
    void everySenderIsOfferedTheEventAndEachCauseIsKept() {
        DispatcherException thrown = catchThrowableOfType(
                DispatcherException.class,
                () -> dispatcher("refuses", "bad-send", "sound").dispatch("event"));

        assertThat(calls).containsExactly("send refuses", "send bad-send", "send sound");
        assertThat(thrown.failures())
                .extracting(
                        DispatcherException.Failure::sender,
                        failure -> failure.cause().getClass())
                .containsExactly(
                        tuple("refuses", SenderException.class), tuple("bad-send", NoClassDefFoundError.class));
        assertThat(thrown.getSuppressed())
                .containsExactly(
                        thrown.failures().get(0).cause(),
                        thrown.failures().get(1).cause());
        assertThat(thrown).hasMessageStartingWith("refuses: no; bad-send: ");
    }

    @Test
    void aPartialStartIsUndone() {
        Dispatcher<String> dispatcher = dispatcher("a", "b", "bad-start", "c");
        assertThatThrownBy(dispatcher::start).isInstanceOf(NoClassDefFoundError.class);
        dispatcher.stop();
        assertThat(calls).containsExactly("start a", "start b", "start bad-start", "stop b", "stop a");
    }

    @Test
    void allAreStoppedInReverseAndOnlyOnce() {
        Dispatcher<String> dispatcher = dispatcher("a", "bad-stop", "c");
        dispatcher.stop();
        dispatcher.start();
        dispatcher.start();
        assertThatThrownBy(dispatcher::stop)
                .satisfies(thrown -> assertThat(thrown.getSuppressed()).hasSize(1));
        dispatcher.stop();
        assertThat(calls).containsExactly("start a", "start bad-stop", "start c", "stop c", "stop bad-stop", "stop a");
    }

    @Test
    void theSendersCannotBeChanged() {
        List<Sender<String>> given = new ArrayList<>(List.of(sender("a")));
        Dispatcher<String> dispatcher = new SimpleDispatcher<>("test", given);
        given.clear();
        assertThat(dispatcher.senders()).hasSize(1).isUnmodifiable();
    }

    @Test
    void havingNoSendersIsWarnedOfOnce() throws DispatcherException {
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(SimpleDispatcher.class);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        Dispatcher<String> dispatcher = dispatcher();
        dispatcher.dispatch("one");
        dispatcher.dispatch("two");
        logger.detachAppender(log);
        assertThat(log.list).hasSize(1);
    }
}
