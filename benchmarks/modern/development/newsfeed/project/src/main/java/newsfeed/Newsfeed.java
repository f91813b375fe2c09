package newsfeed;

import java.util.ArrayList;
import java.util.List;

public class Newsfeed {
    public record Article(String title, String topic, boolean published) {}

    private final List<Article> articles = new ArrayList<>();

    public void add(Article article) {
        articles.add(article);
    }

    public long draftCount() {
        return articles.stream().filter(article -> !article.published()).count();
    }

    public List<String> topics() {
        return articles.stream().map(Article::topic).distinct().sorted().toList();
    }

    public List<String> headlines(String topic, int count) {
        return articles.stream()
                .filter(Article::published)
                .limit(count)
                .filter(article -> article.topic().equals(topic))
                .map(Article::title)
                .toList();
    }
}
