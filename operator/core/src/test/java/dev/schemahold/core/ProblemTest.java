package dev.schemahold.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProblemTest {
    private final Problem full = new Problem(Reason.STATEMENT_FAILED, "public.orders: no space left");

    @Test
    void aTableWithTheNameOfItsStreamIsNamedOnce() {
        assertThat(full.about("public.orders").message()).isEqualTo("public.orders: no space left");
    }

    @Test
    void aTableWithAnotherNameFollowsItsStream() {
        assertThat(full.about("public.order").message()).isEqualTo("public.order: public.orders: no space left");
    }
}
