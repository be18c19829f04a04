package com.dianping.cat.servlet;

import com.dianping.cat.Cat;
import java.io.File;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;

/** Starts and stops the client with a web application. The parameter {@code cat-client-xml} may name its file. */
public class CatListener implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        String path = event.getServletContext().getInitParameter("cat-client-xml");
        Cat.initialize(path == null ? null : new File(path));
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        Cat.destroy();
    }
}
