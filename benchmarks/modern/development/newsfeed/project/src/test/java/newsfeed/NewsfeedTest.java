package newsfeed;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import newsfeed.Newsfeed.Article;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NewsfeedTest {
    private final Newsfeed feed = new Newsfeed();

    @BeforeEach
    void fill() {
        feed.add(new Article("Cup final tonight", "sport", true));
        feed.add(new Article("Rates on hold", "money", true));
        feed.add(new Article("Transfer rumours", "sport", false));
        feed.add(new Article("Marathon record", "sport", true));
        feed.add(new Article("New coach named", "sport", true));
    }

    @Test
    void countsDrafts() {
        assertEquals(1, feed.draftCount());
    }

    @Test
    void listsEachTopicOnce() {
        assertEquals(List.of("money", "sport"), feed.topics());
    }

    @Test
    void showsTwoSportHeadlines() {
        assertEquals(List.of("Cup final tonight", "Marathon record"), feed.headlines("sport", 2));
    }

    @Test
    void showsFewerWhenThereAreNoMore() {
        assertEquals(List.of("Rates on hold"), feed.headlines("money", 10));
    }
}
